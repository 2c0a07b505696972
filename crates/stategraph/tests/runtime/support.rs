use stategraph::{Builder, InstanceId, Output, Runtime, Source};

/// A project of one graph, `g`, and one script, `s`, which is `body` between `local M = {}` and `return M`.
pub fn project(graph: &str, body: &str) -> Builder {
    let source = Source::memory([("graphs/g.ron", graph.to_owned()), ("scripts/s.lua", script(body))]);
    // LuaJIT's compiled loops cannot be stopped.
    Runtime::builder(source).jit(!cfg!(feature = "luajit"))
}

/// The body starts on line 1.
pub fn script(body: &str) -> String {
    format!("local M = {{}} {body}\nreturn M\n")
}

/// One instance of `g`, with the outputs of its start dropped.
pub fn start(builder: Builder) -> (Runtime, InstanceId) {
    let mut runtime = builder.build().unwrap();
    let id = runtime.spawn("g").unwrap_or_else(|error| panic!("{error}"));
    runtime.outputs().for_each(drop);
    (runtime, id)
}

pub fn trace(runtime: &mut Runtime) -> Vec<String> {
    runtime.outputs().map(|output| line(&output)).collect()
}

pub fn line(output: &Output) -> String {
    match output {
        Output::Enter { state, .. } => format!("enter {state}"),
        Output::Exit { state, .. } => format!("exit {state}"),
        Output::Pause { state, .. } => format!("pause {state}"),
        Output::Resume { state, .. } => format!("resume {state}"),
        Output::Stop { .. } => "stop".to_owned(),
        Output::Spawn { graph, parent, .. } => format!("spawn {graph} of {parent}"),
        Output::Despawn { .. } => "despawn".to_owned(),
        Output::Emit { name, data, .. } => format!("emit {name} {data}"),
        Output::Refused { refusal, .. } => format!("refused: {refusal}"),
        Output::Log { message, .. } => format!("log {message}"),
        Output::Error(fault) => format!("{:?}: {fault}", fault.kind),
        Output::Reload(reload) => {
            format!("reload {} {}", reload.graph, if reload.ok { "ok" } else { "failed" })
        }
        Output::Lost { count, .. } => format!("lost {count}"),
        Output::Step(step) => {
            format!(
                "{:?} at {}",
                step.cause,
                step.location.as_ref().map_or("-".into(), |it| format!("{}:{}", it.file, it.line))
            )
        }
        Output::Unhandled(it) => {
            format!(
                "unhandled {} {:?}",
                it.event,
                it.skipped.iter().map(|it| &it.obstacle).collect::<Vec<_>>()
            )
        }
        other => format!("{other:?}"),
    }
}

pub fn state(runtime: &Runtime, id: InstanceId) -> String {
    runtime.instance(id).unwrap().state().map(ToString::to_string).unwrap_or_default()
}

pub fn vars(runtime: &Runtime, id: InstanceId) -> String {
    runtime.instance(id).unwrap().vars().to_string()
}

/// Runs the calling test in a process of its own, for what belongs to a whole process.
#[cfg(unix)]
pub fn alone(test: impl FnOnce()) {
    const MARK: &str = "STATEGRAPH_TEST_ALONE";
    if std::env::var_os(MARK).is_some() {
        return test();
    }
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "--nocapture", std::thread::current().name().unwrap()]).env(MARK, "1");
    let output = command.stderr(std::process::Stdio::inherit()).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
}

pub const NOTHING: [&str; 0] = [];
