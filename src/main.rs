fn main() -> std::process::ExitCode {
    devias::run(devias::plugins())
}
