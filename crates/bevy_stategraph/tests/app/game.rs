//! An app over a temporary assets folder, with time stepped by hand and all that it says as lines of text.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_asset::io::file::FileAssetReader;
use bevy_asset::io::{AssetReader, AssetReaderError, AssetSourceBuilder, PathStream, Reader, VecReader};
use bevy_asset::processor::{AssetProcessor, FileTransactionLogFactory};
use bevy_asset::{AssetApp, AssetMode, AssetPlugin, AssetServer};
use bevy_ecs::prelude::*;
use bevy_stategraph::stategraph::Value;
use bevy_stategraph::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use tempfile::TempDir;

pub const FRAME: Duration = Duration::from_millis(100);

pub const DOOR: (&str, &str) = (
    "graphs/door.ron",
    r#"(vars: {"key": 0}, states: {
        "shut": (rules: [(on: "use", go: "open"), (on: "knock", emit: "knock")]),
        "open": (rules: [(on: "use", go: "shut"), (on: "break", go: "broken")]),
        "broken": (final: true),
    })"#,
);
pub const LAMP: (&str, &str) = ("graphs/lamp.ron", r#"(states: {"lit": ()})"#);

/// How the files reach the app.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Assets {
    /// A folder, whose changes the test announces to the asset server.
    Folder,
    /// A folder under Bevy's file watcher.
    Watched,
    /// A subfolder of a named source that cannot list its files.
    Unlisted,
    /// A named source that finds a lower-case file by a name in any case, as Windows and macOS do.
    CaseBlind,
    /// A folder that Bevy's processor watches, and copies to the one that the app reads.
    Processed,
    /// Only what the processor made. See [`Game::ship`].
    Shipped,
}

pub struct Game {
    pub app: App,
    assets: Assets,
    folder: TempDir,
    /// Entities show in the trace as `a`, `b` and so on.
    labels: HashMap<Entity, char>,
    trace: Vec<String>,
}

impl Game {
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::with(Assets::Folder, files, |_| {})
    }

    /// `prepare` runs before the plugin is added.
    pub fn with(assets: Assets, files: &[(&str, &str)], prepare: impl FnOnce(&mut App)) -> Self {
        Self::in_folder(tempfile::tempdir().unwrap(), assets, files, prepare)
    }

    /// A new app with the processed files of this one, and without their sources or a processor.
    pub fn ship(self) -> Self {
        drop(self.app);
        // Renamed, since the old processor's tasks live on and would follow a deletion.
        let folder = tempfile::tempdir().unwrap();
        fs::rename(self.folder.path().join("processed"), folder.path().join("processed")).unwrap();
        Self::in_folder(folder, Assets::Shipped, &[], |_| {})
    }

    /// Starts again on what has been processed so far. Bevy can deadlock if it processes a file just as
    /// it reloads it, which it does shortly after a file's first processing.
    pub fn restart(self) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for name in ["assets", "processed"] {
            fs::rename(self.folder.path().join(name), folder.path().join(name)).unwrap();
        }
        Self::in_folder(folder, self.assets, &[], |_| {})
    }

    fn in_folder(
        folder: TempDir,
        assets: Assets,
        files: &[(&str, &str)],
        prepare: impl FnOnce(&mut App),
    ) -> Self {
        let _ = log::set_logger(&Logger).map(|()| log::set_max_level(log::LevelFilter::Info));
        let home = folder.path().canonicalize().unwrap();
        let [path, processed_file_path] = ["assets", "processed"].map(|name| {
            fs::create_dir_all(home.join(name)).unwrap();
            home.join(name).to_str().unwrap().to_owned()
        });
        let mut game = Self { app: App::new(), assets, folder, labels: HashMap::new(), trace: Vec::new() };
        files.iter().for_each(|(path, text)| game.write(path, text));

        let root = path.clone();
        let unlisted = AssetSourceBuilder::new(move || Box::new(Unlisted(FileAssetReader::new(&root))));
        let root = path.clone();
        let case_blind = AssetSourceBuilder::new(move || Box::new(CaseBlind(FileAssetReader::new(&root))));
        let server = AssetPlugin {
            file_path: path,
            processed_file_path,
            mode: match assets {
                Assets::Processed | Assets::Shipped => AssetMode::Processed,
                _ => AssetMode::Unprocessed,
            },
            use_asset_processor_override: Some(assets == Assets::Processed),
            watch_for_changes_override: Some(matches!(assets, Assets::Watched | Assets::Processed)),
            ..AssetPlugin::default()
        };
        game.app
            .register_asset_source("remote", unlisted)
            .register_asset_source("blind", case_blind)
            .add_plugins((TaskPoolPlugin::default(), TimePlugin, server))
            .insert_resource(Time::<Fixed>::from_duration(FRAME / 2));
        if let Some(processor) = game.app.world().get_resource::<AssetProcessor>() {
            let log = FileTransactionLogFactory { file_path: home.join("log") };
            processor.data().set_log_factory(Box::new(log)).unwrap();
        }
        prepare(&mut game.app);
        game.app.add_plugins(match assets {
            Assets::Unlisted => StateGraphPlugin::in_folder("remote://ai"),
            Assets::CaseBlind => StateGraphPlugin::in_folder("blind://"),
            _ => StateGraphPlugin::default(),
        });
        game.frame(Duration::ZERO);
        game
    }

    /// With these graphs loaded, and the trace of that taken.
    pub fn loaded(files: &[(&str, &str)]) -> Self {
        let mut game = Self::new(files);
        for graph in files.iter().filter_map(|(path, _)| path.strip_prefix("graphs/")?.strip_suffix(".ron")) {
            game.world().resource_mut::<StateGraphs>().load(graph);
            game.expect_soon(&[&format!("load {graph} ok")]);
        }
        game
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn runtime(&mut self) -> Mut<'_, Runtime> {
        self.world().non_send_mut()
    }

    pub fn spawn(&mut self, graph: StateGraph) -> Entity {
        let entity = self.world().spawn(graph).id();
        self.add_label(entity);
        entity
    }

    fn add_label(&mut self, entity: Entity) {
        self.labels.insert(entity, char::from(b'a' + self.labels.len() as u8));
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world().entity_mut(entity)
    }

    pub fn state(&self, entity: Entity) -> &GraphState {
        self.app.world().get(entity).unwrap()
    }

    pub fn var(&mut self, entity: Entity, name: &str) -> i64 {
        let id = self.state(entity).id().unwrap();
        self.runtime().instance(id).unwrap().get(name).unwrap()
    }

    /// Writes a file in one step, so that it is never read half written, and tells nobody.
    pub fn write(&self, path: &str, text: &str) {
        let path = self.on_disk(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let draft = self.folder.path().join("draft");
        fs::write(&draft, text).and_then(|()| fs::rename(draft, path)).unwrap();
    }

    pub fn on_disk(&self, path: &str) -> std::path::PathBuf {
        self.folder
            .path()
            .join(if self.assets == Assets::Unlisted { "assets/ai" } else { "assets" })
            .join(path)
    }

    /// Writes a file, and sees to it that the asset server hears of it.
    pub fn save(&mut self, path: &str, text: &str) {
        self.write(path, text);
        let server = self.app.world().resource::<AssetServer>();
        match self.assets {
            Assets::Folder | Assets::Shipped => server.reload(path.to_owned()),
            Assets::Unlisted => server.reload(format!("remote://ai/{path}")),
            Assets::CaseBlind => server.reload(format!("blind://{path}")),
            Assets::Watched | Assets::Processed => {}
        }
    }

    /// Plays one frame, and checks the whole trace since the last check.
    #[track_caller]
    pub fn expect(&mut self, lines: &[&str]) {
        self.frame(FRAME);
        assert_eq!(std::mem::take(&mut self.trace), lines);
    }

    /// Plays frames in which no time passes until the trace is that long, and checks it.
    #[track_caller]
    pub fn expect_soon(&mut self, lines: &[&str]) {
        self.play_until(|game| game.trace.len() >= lines.len());
        assert_eq!(std::mem::take(&mut self.trace), lines);
    }

    /// Plays frames in which no time passes, for 30 seconds at most.
    pub fn play_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(30);
        while !is_done(self) && Instant::now() < deadline {
            self.frame(Duration::ZERO);
            std::thread::yield_now();
        }
    }

    /// Takes what the plugin has logged on this thread.
    pub fn log(&self) -> Vec<String> {
        LOG.take()
    }

    fn frame(&mut self, dt: Duration) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(dt)).update();
        for GraphLoad { graph, error, diagnostics, .. } in self.drain() {
            let place = diagnostics.first().map(|it| format!("{}:{}", it.location.file, it.location.line));
            let verdict =
                error.map_or("ok".to_owned(), |error| format!("failed: {}", place.unwrap_or(error)));
            self.trace.push(format!("load {graph} {verdict}"));
        }
        for GraphError { entity, error, .. } in self.drain() {
            self.trace.push(format!("{} failed: {error}", self.label(entity)));
        }
        for GraphOutput { entity, output, .. } in self.drain() {
            if matches!(output, Output::Spawn { .. }) {
                self.add_label(entity);
            }
            self.trace.push(format!("{} {}", self.label(entity), line(&output)));
        }
        for RuntimeOutput { output, .. } in self.drain() {
            self.trace.push(format!("- {}", line(&output)));
        }
    }

    fn drain<M: Message>(&mut self) -> Vec<M> {
        self.world().resource_mut::<Messages<M>>().drain().collect()
    }

    fn label(&self, entity: Entity) -> char {
        self.labels.get(&entity).copied().unwrap_or('?')
    }
}

fn line(output: &Output) -> String {
    match output {
        Output::Enter { state, .. } => format!("enter {state}"),
        Output::Exit { state, .. } => format!("exit {state}"),
        Output::Stop { .. } => "stop".to_owned(),
        Output::Spawn { graph, .. } => format!("spawn {graph}"),
        Output::Despawn { .. } => "despawn".to_owned(),
        Output::Emit { name, data: Value::Nil | Value::Map(_), .. } => format!("emit {name}"),
        Output::Emit { name, data, .. } => format!("emit {name} {}", data.as_f64().unwrap()),
        Output::Refused { refusal, .. } => format!("refused: {refusal}"),
        Output::Log { message, .. } => format!("log {message}"),
        Output::Error(fault) => format!("error {}:{}", fault.file, fault.line),
        other => format!("{other:?}"),
    }
}

struct Unlisted(FileAssetReader);

impl AssetReader for Unlisted {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.0.read(path).await
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.0.read_meta(path).await
    }

    async fn read_directory<'a>(&'a self, path: &'a Path) -> Result<Box<PathStream>, AssetReaderError> {
        Err(AssetReaderError::NotFound(path.to_owned()))
    }

    async fn is_directory<'a>(&'a self, _: &'a Path) -> Result<bool, AssetReaderError> {
        Ok(false)
    }
}

struct CaseBlind(FileAssetReader);

impl AssetReader for CaseBlind {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        let stored = self.0.root_path().join(path.to_str().unwrap().to_lowercase());
        fs::read(stored).map(VecReader::new).map_err(|_| AssetReaderError::NotFound(path.to_owned()))
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.0.read_meta(path).await
    }

    async fn read_directory<'a>(&'a self, path: &'a Path) -> Result<Box<PathStream>, AssetReaderError> {
        self.0.read_directory(path).await
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        self.0.is_directory(path).await
    }
}

thread_local!(static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with("bevy_stategraph")
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            LOG.with_borrow_mut(|log| log.push(format!("{} {}", record.level(), record.args())));
        }
    }

    fn flush(&self) {}
}
