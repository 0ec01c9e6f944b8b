//! A cloud to and from a [`State`]. These column names are part of the format of saved runs.

use super::columns::{BLOCK, Block};
use super::field::Field;
use super::guests::Guests;
use super::integrate::Integrator;
use super::params::DARK_MATTER;
use super::resample::{self, CENTER_SLOTS};
use super::scale::Scale;
use super::timestep::TimestepStats;
use super::{Cloud, Role, Solver, Style, Supply};
use crate::base::error::Result;
use crate::base::params::Settings;
use crate::base::state::{self, State};
use crate::models::keys::{DT, G, G_CHANGE, SEED};
use crate::view::frame::Tint;
use glam::DVec3;
use rayon::prelude::*;

const HOT: [&str; 7] = ["x", "y", "z", "vx", "vy", "vz", "mass"];
/// A role is stored as its place here.
const ROLES: [Role; 5] = [Role::Star, Role::Young, Role::Nebula, Role::Dust, Role::Dark];

fn hot(block: &Block) -> impl Iterator<Item = &[f32; BLOCK]> {
    block.position.iter().chain(&block.velocity).chain([&block.mass])
}

fn hot_mut(block: &mut Block) -> impl Iterator<Item = &mut [f32; BLOCK]> {
    block.position.iter_mut().chain(&mut block.velocity).chain([&mut block.mass])
}

impl Cloud {
    pub(super) fn save_to(&self, state: &mut State) {
        let (len, scale, styles) = (self.columns.len(), &self.scale, &self.looks.styles);
        for (index, name) in HOT.into_iter().enumerate() {
            state.column(name, len).par_chunks_mut(BLOCK).zip(&self.columns.blocks).for_each(
                |(part, block)| {
                    hot(block)
                        .nth(index)
                        .into_iter()
                        .for_each(|own| part.copy_from_slice(&own[..part.len()]));
                },
            );
        }
        fn cold<T: Send>(column: &mut [T], styles: &[Style], field: impl Fn(&Style) -> T + Sync) {
            column.par_iter_mut().zip(styles).with_min_len(BLOCK).for_each(|(to, style)| *to = field(style));
        }
        cold(state.column::<u32>("tint", len), styles, |style| bytemuck::cast(style.tint));
        cold(state.column("weight", len), styles, |style| style.weight);
        cold(state.column("spread", len), styles, |style| style.spread);
        cold(state.column("role", len), styles, |style| style.role as u8);
        cold(state.column("host", len), styles, |style| style.host);
        cold(state.column("bulge", len), styles, |style| u8::from(style.is_in_bulge));
        self.guests.save(state);
        state.put("kept_mass", &self.kept_masses);
        if let Supply::Data(data) = &self.supply {
            state.put("slot_of_row", &data.slots);
        }

        state.put("shown", &[self.shown.start as u64, self.shown.end as u64]);
        state.put("origin", &scale.origin.to_array());
        state.put("drift", &scale.drift.to_array());
        state.put("length_speed_mass", &[scale.length, scale.speed, scale.mass]);
        state.put("mass_sum", &[self.mass_sum]);
        state.put("center", &self.center.to_array());
        state.put("softening", &[self.softening]);
        state.put("balanced_g", &[self.balanced_g]);
        state.put("unbinding_share", &[self.unbinding_share]);
        state.put("disturbed", &[u8::from(self.disturbed)]);
        state.put("mirrored_formed_true", &[self.mirrored, self.formed_true].map(u8::from));
        state.put("speed_depth_pull", &[self.pace.speed, self.pace.depth, self.pace.pull]);
    }

    pub(super) fn restore_from(&mut self, state: &State, settings: &Settings) -> Result<()> {
        let len = state.get::<f32>("x")?.len();
        resample::check_room(self.columns.len(), len, Solver::of(settings), self.purpose)?;
        [self.mirrored, self.formed_true] =
            state.array::<u8, 2>("mirrored_formed_true")?.map(|flag| flag != 0);
        let [speed, depth, pull] = state.array("speed_depth_pull")?;
        self.pace = TimestepStats { speed, depth, pull };

        let [start, end] = state.array::<u64, 2>("shown")?.map(|slot| slot as usize);
        if start >= end || end > len || (start..end) != self.slots_for(end - start) {
            return Err(state::unusable("shown"));
        }
        Solver::of(settings).check_count(end - start, self.purpose)?;
        (self.shown, self.guests) = (start..end, Guests::restore(state, end - start)?);
        let kept = match &mut self.supply {
            Supply::Generated { seed, .. } => {
                *seed = settings.get(&SEED);
                // How many are kept depends on the solvers that it has had, but relatives need some.
                state.get::<f32>("kept_mass")?.len().max(len.min(2 * CENTER_SLOTS))
            }
            Supply::Data(data) => {
                data.slots = state.exactly("slot_of_row", data.slots.len())?.to_vec();
                let rows = super::data::inverse(&data.slots).filter(|rows| rows.len() == len);
                data.rows = rows.ok_or_else(|| state::unusable("slot_of_row"))?;
                len
            }
        };
        self.kept_masses = state.exactly("kept_mass", kept).map(<[f32]>::to_vec)?;
        if kept > len {
            return Err(state::unusable("kept_mass"));
        }

        let columns: Vec<&[f32]> = HOT.iter().map(|name| state.exactly(name, len)).collect::<Result<_>>()?;
        self.columns.resize(len);
        self.columns.blocks.par_iter_mut().enumerate().for_each(|(index, block)| {
            let slots = index * BLOCK..len.min((index + 1) * BLOCK);
            for (own, saved) in hot_mut(block).zip(&columns) {
                own[..slots.len()].copy_from_slice(&saved[slots.clone()]);
            }
        });
        let tints: &[Tint] = bytemuck::cast_slice(state.exactly::<u32>("tint", len)?);
        let (weights, spreads) = (state.exactly("weight", len)?, state.exactly("spread", len)?);
        let roles: &[u8] = state.exactly("role", len)?;
        let (hosts, bulges) = (state.exactly::<u8>("host", len)?, state.exactly::<u8>("bulge", len)?);
        let style = |slot: usize| Style {
            tint: tints[slot],
            weight: weights[slot],
            spread: spreads[slot],
            role: ROLES[usize::from(roles[slot]) % ROLES.len()],
            host: hosts[slot],
            is_in_bulge: bulges[slot] == 1,
        };
        (0..len).into_par_iter().map(style).collect_into_vec(&mut self.looks.styles);
        self.looks.restyled(0);

        let vector = |name: &str| state.array(name).map(DVec3::from_array);
        let [length, speed, mass] = state.array("length_speed_mass")?;
        self.scale = Scale { origin: vector("origin")?, drift: vector("drift")?, length, speed, mass };
        (self.mass_sum, self.center) = (state.one("mass_sum")?, vector("center")?);
        (self.softening, self.balanced_g) = (state.one("softening")?, state.one("balanced_g")?);
        self.unbinding_share = state.one("unbinding_share")?;
        self.disturbed = state.one::<u8>("disturbed")? != 0;
        (self.g, self.fixed_dt) = (settings.get(&G), settings.get(&DT));
        self.has_dark_matter = settings.find(&DARK_MATTER) != Some(false);
        self.gentle = settings.get(&G_CHANGE) == "gentle";
        (self.field, self.integrator) = (Field::new(Solver::of(settings)), Integrator::of(settings));
        self.choose_device(settings);
        let _ = self.solve();
        Ok(())
    }
}
