//! Lists a project's files while a game compiles.
//!
//! **Internal.** This crate changes without notice; games use `stategraph::embed!`.

use std::error::Error;
use std::path::{Path, PathBuf};

use proc_macro::TokenStream;
use quote::quote;
use syn::{LitStr, parse_macro_input};
use walkdir::{DirEntry, WalkDir};

/// Takes a folder, relative to the crate's `Cargo.toml`. Gives an array of paths in the project, each with its bytes.
#[proc_macro]
pub fn files(input: TokenStream) -> TokenStream {
    let folder = parse_macro_input!(input as LitStr);
    let root = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(folder.value());
    match project_files(&root) {
        Ok(files) => {
            let files = files
                .iter()
                .map(|(path, on_disk)| quote!((#path, ::core::include_bytes!(#on_disk).as_slice())));
            quote!([#(#files),*]).into()
        }
        Err(error) => syn::Error::new(folder.span(), error).into_compile_error().into(),
    }
}

/// The same files as a runtime reads from a folder.
fn project_files(root: &Path) -> Result<Vec<(String, String)>, Box<dyn Error>> {
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut files = Vec::new();
    for (folder, ending) in
        [("graphs", "ron"), ("scripts", "lua")].into_iter().filter(|it| root.join(it.0).is_dir())
    {
        for entry in WalkDir::new(root.join(folder))
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_shown)
        {
            let path = entry?.into_path();
            if path.is_file() && path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)) {
                files.push((path.strip_prefix(root)?.display().to_string(), path.display().to_string()));
            }
        }
    }
    if files.is_empty() {
        return Err(format!("there is no `graphs/` folder with graphs in `{}`", root.display()).into());
    }
    Ok(files)
}
