fn main() -> std::process::ExitCode {
    sporelife::cli::main()
}
