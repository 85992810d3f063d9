fun main() {
    repeat(5) { readLine() }
    println("F")
    println(if (readLine() == "1") ".." else ".X")
}
