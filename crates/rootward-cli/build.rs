//! Link options that shorten the start of the process on GNU/Linux.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let get_variable = |key| std::env::var(key).unwrap_or_default();
    if get_variable("CARGO_CFG_TARGET_OS") != "linux"
        || get_variable("CARGO_CFG_TARGET_ENV") != "gnu"
        || get_variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static")
    {
        return;
    }
    // This saves loading `libgcc_s.so`.
    println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    // At a fixed address, the loader has no need to relocate some 60,000 pointers.
    println!("cargo::rustc-link-arg-bins=-no-pie");
}
