#[global_allocator]
static ALLOCATOR: sporelife::cli::Allocator = sporelife::cli::Allocator;

fn main() -> std::process::ExitCode {
    // SAFETY: this is the only thread so far.
    unsafe { sporelife::cli::assume_runtime_folder() };
    sporelife::cli::main()
}
