//! Rust's static libraries export all that is in them, which would clash with a game's own Lua or Rust.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::cargo::output_of;

/// Links the archive into one object, in which only `sgr_*` is global. It needs GNU binutils.
pub fn hide_all_but_the_api(archive: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let object = folder.path().join("stategraph.o");
    // Without its groups, the object cannot lose a section to another Rust library's group of the same name.
    let linker = ["-r", "--force-group-allocation", "--whole-archive"];
    output_of(Command::new("ld").args(linker).arg(archive).arg("-o").arg(&object))?;
    // `ar` would try to read LLVM's bitcode.
    let edits =
        ["--wildcard", "--keep-global-symbol=sgr_*", "--remove-section=.llvmbc", "--remove-section=.llvmcmd"];
    output_of(Command::new("objcopy").args(edits).arg(&object))?;
    fs::remove_file(archive)?;
    output_of(Command::new("ar").arg("rcs").arg(archive).arg(object)).map(drop)
}
