//! Imports run one way. The order of the layers is that of the `mod` lines in `src/lib.rs`.

use std::fs;
use std::path::{Path, PathBuf};

fn layers() -> Vec<String> {
    let root = fs::read_to_string("src/lib.rs").unwrap();
    root.lines()
        .filter_map(|line| Some(line.strip_prefix("mod ")?.strip_suffix(';')?.into()))
        .collect()
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| files_under(&entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

/// What follows each `crate::` outside comments. A brace or a re-export gives a name that is no layer.
fn imported_names(source: &str) -> Vec<&str> {
    let code = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    let paths = code.flat_map(|line| line.split("crate::").skip(1));
    paths
        .filter_map(|path| {
            path.split(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
        })
        .collect()
}

#[test]
fn no_layer_imports_one_above_it() {
    let layers = layers();
    assert!(layers.len() > 10, "the layers were not found in lib.rs");
    let mut faults = Vec::new();
    for (height, layer) in layers
        .iter()
        .enumerate()
        .filter(|(_, layer)| *layer != "tests")
    {
        for file in files_under(&Path::new("src").join(layer)) {
            let source = fs::read_to_string(&file).unwrap();
            let is_above = |name: &&str| layers[..=height].iter().all(|lower| lower != name);
            faults.extend(
                imported_names(&source)
                    .into_iter()
                    .filter(is_above)
                    .map(|name| format!("{} imports crate::{name}", file.display())),
            );
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn imports_are_found_wherever_they_stand() {
    let source = "use crate::run::Plan;\n// crate::web\nlet x = crate::app::f(crate::plot::G);\nuse crate::{cli};";
    assert_eq!(imported_names(source), ["run", "app", "plot", ""]);
}
