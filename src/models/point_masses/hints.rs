//! What the panel offers for point masses: the bodies with their numbers, the buttons, and the state to undo to.

use super::orbit::Orbit;
use super::params::{ADD, AIM, EDITS, ELEMENTS, PLACE, REMOVE, RESUME, START, START_HERE, WEIGH};
use super::{PointMasses, edit};
use crate::base::bodies::Body;
use crate::base::params::Value;
use crate::base::units::Dimension;
use crate::models::{Field, Item, UiHints};

pub(super) fn of(model: &PointMasses) -> UiHints {
    let (bodies, prominent) = (model.present(), &model.pull.roles.prominent);
    let shown = Vec::from_iter(prominent.iter().map(|&index| bodies[index as usize]));
    let item = |(place, &index): (usize, &u32)| {
        let (member, Body { position, velocity, mass }) = (&model.members[index as usize], shown[place]);
        let elements = Orbit::among(&shown, place, model.pull.g).map(|(orbit, _)| Field {
            action: ELEMENTS,
            unit: Dimension::Fixed("degrees"),
            values: orbit.elements().to_vec(),
            marks: &["a", "e", "i", "Ω", "ω", "ν"],
        });
        let fields = [
            Field { action: WEIGH, unit: Dimension::Mass, values: vec![mass], marks: &[] },
            Field::vector(PLACE, Dimension::Length, position),
            Field::vector(AIM, Dimension::Speed, velocity),
        ];
        Item {
            id: member.id,
            name: member.name.clone(),
            color: member.color,
            has_orbit: elements.is_some(),
            fields: fields.into_iter().chain(elements).collect(),
        }
    };
    let arrangement = edit::moment_text(model, &bodies).map(|moment| {
        vec![
            (START.spec.key, model.flight.start.clone()),
            (EDITS.spec.key, Value::Text(model.flight.list.text())),
            (RESUME.spec.key, Value::Text(moment)),
        ]
    });
    let has_edits = model.flight.list.made > 0 && model.setup.lesson.is_none() && arrangement.is_some();
    UiHints {
        approximate: model.pull.to_center,
        hint: if prominent.is_empty() { "" } else { "Drag a body or its arrow   ·   Shift for up and down" },
        items_title: "Bodies",
        items: prominent.iter().enumerate().map(item).collect(),
        item_actions: [Some(ADD), (bodies.len() > 1).then_some(REMOVE), has_edits.then_some(START_HERE)]
            .into_iter()
            .flatten()
            .collect(),
        arrangement: arrangement.unwrap_or_default(),
        ..UiHints::default()
    }
}
