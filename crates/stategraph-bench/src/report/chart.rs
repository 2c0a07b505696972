//! The chart: panels of bars, each on a linear scale of its own.

use super::Stored;
use crate::row::{OURS, duration};
use crate::workloads::BARE;
use crate::workloads::brawl::PLAIN;

const WIDTH: usize = 760;
const BARS_START: f64 = 190.0;
const LONGEST_BAR: f64 = 480.0;
const LINE: usize = 22;

/// It brings its own background, so it reads on a page whose theme is not the system's.
const STYLE: &str = "text { font: 13px system-ui, sans-serif; fill: #1f2328 } .title { font-weight: 600 }
.page { fill: #fff } .ours { fill: #2f6fde } .bare { fill: #9aa4b1 } .peer { fill: #d9822b }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .page { fill: #0d1117 } .ours { fill: #5b9bff } .bare { fill: #6b7684 }
}";

struct Panel {
    title: &'static str,
    workload: &'static str,
    /// The places of its rows among the workload's.
    rows: &'static [usize],
    sides: &'static [&'static str],
}

const PANELS: [Panel; 5] = [
    Panel {
        title: "A brawling instance's tick, among 10,000",
        workload: "brawl",
        rows: &[0],
        sides: &[OURS, PLAIN],
    },
    Panel { title: "A scripted update, among 10,000", workload: "update", rows: &[0], sides: &[OURS, BARE] },
    Panel { title: "A patrolling instance's tick", workload: "patrol", rows: &[0], sides: &[OURS, BARE] },
    Panel { title: "The same, beside XState", workload: "patrol", rows: &[1], sides: &[OURS, "XState"] },
    Panel {
        title: "An event that causes a move, flat",
        workload: "events",
        rows: &[0, 1],
        sides: &[OURS, "statig", "XState"],
    },
];

struct Bar {
    label: String,
    class: &'static str,
    seconds: f64,
}

impl Panel {
    /// A peer has no backend, so it gets one bar, from the first run that has it.
    fn bars(&self, results: &[Stored]) -> Vec<Bar> {
        let mut bars: Vec<Bar> = Vec::new();
        for stored in results.iter().filter(|it| it.workload == self.workload) {
            for &side in self.sides {
                let mut times =
                    self.rows.iter().filter_map(|&row| stored.rows.get(row)).flat_map(|it| &it.times);
                let Some(time) = times.find(|time| time.side == side) else { continue };
                let (label, class) = match side {
                    OURS => (format!("{OURS}, {}", stored.backend.name()), "ours"),
                    BARE => (format!("bare {}", stored.backend.name()), "bare"),
                    PLAIN => (format!("plain {}", stored.backend.name()), "bare"),
                    peer => (peer.to_owned(), "peer"),
                };
                if bars.iter().all(|bar| bar.label != label) {
                    bars.push(Bar { label, class, seconds: time.median });
                }
            }
        }
        bars.sort_by_key(|bar| bar.class == "peer");
        bars
    }
}

pub fn draw(results: &[Stored]) -> String {
    let (mut body, mut y) = (String::new(), 28);
    for panel in &PANELS {
        let bars = panel.bars(results);
        let Some(longest) = bars.iter().map(|bar| bar.seconds).reduce(f64::max) else { continue };
        body += &format!("<text class=\"title\" x=\"20\" y=\"{y}\">{}</text>\n", panel.title);
        for Bar { label, class, seconds } in bars {
            y += LINE;
            let length = (seconds / longest * LONGEST_BAR).max(1.0);
            let (label_end, top, figure_start) = (BARS_START - 10.0, y - 12, BARS_START + length + 8.0);
            body += &format!(
                "<text x=\"{label_end}\" y=\"{y}\" text-anchor=\"end\">{label}</text>\
                 <rect class=\"{class}\" x=\"{BARS_START}\" y=\"{top}\" width=\"{length:.1}\" height=\"15\" rx=\"2\"/>\
                 <text x=\"{figure_start:.1}\" y=\"{y}\">{}</text>\n",
                duration(seconds)
            );
        }
        y += LINE + 14;
    }
    let (height, caption) = (y + 18, "Median times. Shorter is faster, and each panel has its own scale.");
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {WIDTH} {height}\" role=\"img\">\n<title>stategraph beside bare Lua and its peers</title>\n\
         <style>\n{STYLE}\n</style>\n<rect class=\"page\" width=\"100%\" height=\"100%\" rx=\"8\"/>\n\
         {body}<text x=\"20\" y=\"{y}\">{caption}</text>\n</svg>\n"
    )
}
