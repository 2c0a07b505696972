//! Plays every scenario under `tests/scenarios` against the repository's own project, each as a test.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Trial};
use stategraph_scenario::{Project, Scenario};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR"));
    let project = Arc::new(Project::read(tests.join(".."))?);
    let folder = tests.join("scenarios");
    let mut trials = Vec::new();
    for path in Scenario::find(&folder)? {
        let file = path.strip_prefix(&folder)?.with_extension("").to_string_lossy().replace('\\', "/");
        let checks_saves = file.starts_with("keeping/") || file == "examples/quest";
        match Scenario::read(&path) {
            Ok(scenarios) => trials.extend(scenarios.into_iter().map(|scenario| {
                let project = project.clone();
                Trial::test(format!("{file}: {}", scenario.name()), move || {
                    scenario.play(&project)?;
                    Ok(if checks_saves { scenario.check_saves(&project) } else { Ok(()) }?)
                })
            })),
            Err(failure) => trials.push(Trial::test(file, move || Err(failure.into()))),
        }
    }
    assert!(!trials.is_empty(), "{} holds no scenarios", folder.display());
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}
