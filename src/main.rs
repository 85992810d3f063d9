fn main() -> std::process::ExitCode {
    callbluff::main()
}
