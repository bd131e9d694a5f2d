fn main() {
    // `include_dir!` does not notice files that are added or removed.
    println!("cargo::rerun-if-changed=seed-data");
    println!("cargo::rerun-if-changed=maps");
    println!("cargo::rerun-if-changed=scripts");
    println!("cargo::rerun-if-changed=src/starter");
    println!("cargo::rerun-if-changed=src/simulate/home");
}
