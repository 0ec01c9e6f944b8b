//! Editing all of a scene's objects as one list, the scene's own included.

use super::{Director, Request, Source, scene_file};
use crate::base::change::{Change, Command, Side};
use crate::base::error::Result;
use crate::base::objects::{self, Object};
use crate::base::params::{COMPARE, Value};
use crate::models::keys::{G, OBJECTS, SOFTENING};
use crate::scenes::custom;
use crate::view::touch::{Throw, ThrowScale};
use std::sync::Arc;

fn relisting(side: Option<Side>, listed: &[Object]) -> Command {
    Command::Change(side, Change::Set(OBJECTS.spec.key, Value::Text(objects::text(listed))))
}

/// Adds a thrown object to the list, at the present time.
pub(crate) fn throw(
    director: &mut Director,
    side: Option<Side>,
    throw: Throw,
    throw_scale: &ThrowScale,
) -> Result<()> {
    let shown = director.run.side(side.unwrap_or(Side::A));
    let Some(mut listed) = shown.asked().find(&OBJECTS) else { return Ok(()) };
    listed.push(Object { time: shown.time(), ..throw.object(throw_scale) });
    director.execute(relisting(side, &listed))
}

/// Makes these the scene's objects. If the source cannot start with them, the run goes on as the `custom` scene.
pub(crate) fn arrange(director: &mut Director, side: Option<Side>, all: &[Object]) -> Result<()> {
    let (run, shown) = (&director.run, director.run.side(side.unwrap_or(Side::A)));
    let Some(design) = shown.model.stars().and_then(|stars| stars.design(shown.asked())) else {
        return Ok(());
    };
    let keeps_start = |listed: &&[Object]| {
        let changes_start = objects::first_difference(&shown.asked().get(&OBJECTS), listed)
            .is_some_and(|(time, _)| time <= 0.0);
        !(changes_start && design.own.is_some() && run.source().is_saved_run())
    };
    if let Some(listed) = all.strip_prefix(design.own.as_deref().unwrap_or_default()).filter(keeps_start) {
        return director.execute(relisting(side, listed));
    }

    // A gentle change of G is made again afterward, as in a restart.
    let (mut settings, is_contracted) = (run.chosen(), design.contraction != 1.0);
    let again = is_contracted.then(|| Command::set(G.spec.key, Value::Number(settings.get(&G))));
    again.iter().for_each(|_| settings.set(G.spec.key, Value::Number(design.g)));
    settings.set(OBJECTS.spec.key, Value::Text(objects::text(all)));
    let declared = (custom::SCENE.declare)(super::source::common());
    let mut set = scene_file::assignments_of(&settings);
    set.retain(|(key, _)| declared.position(key).is_some() && key != COMPARE.spec.key);
    // A softening that the user has not chosen follows the objects from here on.
    let is_chosen = settings.value(SOFTENING.spec.key) != run.source().defaults.value(SOFTENING.spec.key);
    set.retain(|(key, _)| is_chosen || key != SOFTENING.spec.key);
    let was_paused = director.paused;
    director.switch(Arc::new(Source::open(Request { name: custom::SCENE.name.into(), set })?))?;
    again.into_iter().chain([Command::Pause(was_paused)]).try_for_each(|command| director.execute(command))
}
