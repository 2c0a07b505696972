//! Plays scenarios' inputs through a binding, and holds its outputs to those that Rust gives.
//!
//! `conformance [--signals] SCENARIOS.. -- DRIVER..` runs the driver once for each scenario, with the path of a file of
//! [calls](calls::Call) as its last argument. After each call, the driver prints what came of it: the error's text or
//! the outcome's number, if there is one, and then each [output](reports::output). `wire` says how all this is written.

mod calls;
mod reports;
mod wire;

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use calls::Play;
use reports::Detail;
use stategraph::Value;
use stategraph_scenario::{Project, Scenario};

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let (detail, arguments) = match arguments.split_first() {
        Some((flag, rest)) if flag == "--signals" => (Detail::Signals, rest),
        _ => (Detail::Full, &arguments[..]),
    };
    let [places, driver @ [_, ..]] = Vec::from_iter(arguments.splitn(2, |word| word == "--"))[..] else {
        bail!("usage: conformance [--signals] SCENARIOS.. -- DRIVER..");
    };
    let project = Project::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))?;
    let (mut scenarios, mut reports) = (0, 0);
    for place in places {
        for path in Scenario::find(place)? {
            for scenario in Scenario::read(&path)? {
                let compared = Play::of(&scenario, &project).and_then(|play| compare(&play, driver, detail));
                reports += compared.with_context(|| format!("{}: {}", path.display(), scenario.name()))?;
                scenarios += 1;
            }
        }
    }
    ensure!(reports > 0, "there was nothing to compare");
    println!("conformance: {reports} outputs and outcomes of {scenarios} scenarios are the same as Rust's");
    Ok(())
}

/// Gives how many reports there were.
fn compare(play: &Play, driver: &[String], detail: Detail) -> Result<usize> {
    let expected = reports::in_rust(play, detail)?;
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, String::from_iter(play.calls().into_iter().map(|call| wire::line(&call.into()))))?;
    let ran = Command::new(&driver[0]).args(&driver[1..]).arg(file.path()).output()?;
    let (printed, complaints) = (String::from_utf8_lossy(&ran.stdout), String::from_utf8_lossy(&ran.stderr));
    ensure!(ran.status.success(), "the driver failed with {}\n{complaints}", ran.status);

    let lines = printed.lines().filter_map(|line| line.strip_prefix('>'));
    let got = lines.map(|line| Ok(detail.blur(wire::parse(line)?))).collect::<Result<Vec<_>>>()?;
    let show = |reports: &[Value], place| reports.get(place).map_or("nothing".to_owned(), Value::to_string);
    let line = |reports: &[Value], place| reports.get(place).map(wire::line);
    match (0..expected.len().max(got.len())).find(|&place| line(&expected, place) != line(&got, place)) {
        Some(place) => {
            let (rust, binding) = (show(&expected, place), show(&got, place));
            bail!("report {place} differs\n   Rust: {rust}\nbinding: {binding}\n{complaints}")
        }
        None => Ok(expected.len()),
    }
}
