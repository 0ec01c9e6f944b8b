use std::env;
use std::process::ExitCode;

fn main() -> ExitCode {
    // With no desktop, Mesa's device-selection layer prints an "error:" about Wayland, though all is well.
    if cfg!(target_os = "linux") && env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet.
        #[expect(unsafe_code)]
        unsafe {
            env::set_var("NODEVICE_SELECT", "1");
        }
    }
    masscloud::main()
}
