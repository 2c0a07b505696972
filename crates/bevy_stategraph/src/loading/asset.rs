use std::io;
use std::sync::Arc;

use bevy_app::{App, PreStartup};
use bevy_asset::io::{AssetReaderError, Reader};
use bevy_asset::processor::AssetProcessor;
use bevy_asset::{
    Asset, AssetApp, AssetEvent, AssetId, AssetLoadError, AssetLoadFailedEvent, AssetLoader, AssetServer,
    AssetServerMode, Assets, LoadContext, LoadState,
};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_reflect::TypePath;
use bevy_tasks::futures::now_or_never;
use rustc_hash::FxHashSet;

/// A graph or a script, unread.
#[derive(Asset, TypePath)]
pub(crate) struct ProjectFile(Arc<[u8]>);

/// Games' `.meta` files name it by its path, so it must not be moved or renamed.
#[derive(TypePath)]
pub(crate) struct ProjectFileLoader {
    endings: Vec<&'static str>,
}

impl ProjectFileLoader {
    /// Files are asked for by type, so the loader claims no endings, and they stay free for other loaders.
    ///
    /// But Bevy's processor picks a loader by ending, and marks a file without one as ignored. For it,
    /// the loader claims those that are still free when all plugins have been added.
    pub fn register(app: &mut App) {
        if app.world().contains_resource::<AssetProcessor>() {
            app.add_systems(PreStartup, |server: Res<AssetServer>| {
                let is_free = |ending: &&str| {
                    matches!(now_or_never(server.get_asset_loader_with_extension(ending)), Some(Err(_)))
                };
                server
                    .register_loader(Self { endings: ["ron", "lua"].into_iter().filter(is_free).collect() });
            });
        } else {
            app.register_asset_loader(Self { endings: Vec::new() });
        }
    }
}

impl AssetLoader for ProjectFileLoader {
    type Asset = ProjectFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> io::Result<ProjectFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(ProjectFile(bytes.into()))
    }

    fn extensions(&self) -> &[&str] {
        &self.endings
    }
}

/// What the asset server made of a file.
#[derive(PartialEq)]
pub(super) enum LoadResult {
    Bytes(Arc<[u8]>),
    Missing,
    Unreadable(String),
}

#[derive(SystemParam)]
pub(crate) struct AssetUpdates<'w, 's> {
    pub server: Res<'w, AssetServer>,
    assets: Res<'w, Assets<ProjectFile>>,
    events: MessageReader<'w, 's, AssetEvent<ProjectFile>>,
    failures: MessageReader<'w, 's, AssetLoadFailedEvent<ProjectFile>>,
}

impl AssetUpdates<'_, '_> {
    /// The files whose load or reload has ended, well or badly, since the last call.
    pub(super) fn take_answered(&mut self) -> FxHashSet<AssetId<ProjectFile>> {
        let loaded = self.events.read().filter_map(|event| match event {
            AssetEvent::LoadedWithDependencies { id } => Some(*id),
            _ => None,
        });
        loaded.chain(self.failures.read().map(|failure| failure.id)).collect()
    }

    pub(super) fn answer(&self, id: AssetId<ProjectFile>) -> Option<LoadResult> {
        let LoadState::Failed(cause) = self.server.load_state(id) else {
            return self.assets.get(id).map(|file| LoadResult::Bytes(file.0.clone()));
        };
        Some(match &*cause {
            AssetLoadError::AssetReaderError(AssetReaderError::NotFound(_)) => LoadResult::Missing,
            other => LoadResult::Unreadable(other.to_string()),
        })
    }

    /// The answer for a load that ended without an event.
    pub(super) fn refusal(&self) -> LoadResult {
        let mut cause = "the asset server refused to load it".to_owned();
        if self.server.mode() == AssetServerMode::Processed {
            let loader = ProjectFileLoader::type_path();
            cause +=
                &format!("; if another loader claims its ending, give it a .meta file that names `{loader}`");
        }
        LoadResult::Unreadable(cause)
    }
}
