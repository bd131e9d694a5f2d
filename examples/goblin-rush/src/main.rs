fn main() -> std::process::ExitCode {
    let mut plugins = devias::plugins();
    plugins.push(std::sync::Arc::new(goblin_rush::GoblinRush));
    devias::run(plugins)
}
