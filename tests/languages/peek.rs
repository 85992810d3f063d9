fn main() {
    let mut lines = std::io::stdin().lines().map(Result::unwrap);
    lines.nth(4);
    println!("F");
    println!("{}", if lines.next().unwrap() == "1" { ".." } else { ".X" });
}
