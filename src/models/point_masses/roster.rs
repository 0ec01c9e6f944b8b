//! Who the bodies are: ids, names and colors, and all of it as the text of `start`.

use crate::base::bodies::Body;
use crate::base::color::Srgb;
use crate::base::error::{Error, Result};
use crate::base::state::{self, State};
use crate::base::text;
use crate::models::scenery::{BLUE, CORAL, CYAN, GOLD, MINT, VIOLET};
use glam::{DVec3, IVec3};

/// The most bodies that `start` lists.
const MOST_LISTED: usize = 2000;
/// Past this, products of a few such numbers would overflow.
const LARGEST: f64 = 1e60;
const LONGEST_NAME: usize = 32;
/// So many bodies get colors of their own, which differ by the next number of levels if they can.
const MOST_COLORS: usize = 48;
const LEAST_COLOR_GAP: i32 = 45;

pub(crate) const SUNLIGHT: Srgb = [255, 196, 92];
const PALETTE: [Srgb; 7] = [GOLD, BLUE, CORAL, MINT, VIOLET, CYAN, [225, 225, 120]];
const KNOWN: [(&str, Srgb); 10] = [
    ("sun", SUNLIGHT),
    ("mercury", [190, 178, 168]),
    ("venus", [244, 214, 150]),
    ("earth", [84, 160, 255]),
    ("moon", [200, 200, 205]),
    ("mars", [246, 118, 78]),
    ("jupiter", [232, 178, 128]),
    ("saturn", [236, 214, 146]),
    ("uranus", [148, 226, 232]),
    ("neptune", [104, 134, 255]),
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    /// A stable id, which does not change when other bodies are added or removed.
    pub(super) id: u32,
    pub(crate) name: String,
    pub(crate) color: Srgb,
    /// Whether the body is drawn as a ball with a trail. Only a row of a table can be one of the crowd instead.
    pub(super) is_prominent: bool,
}

impl Member {
    /// A body with no name is labeled with its id.
    pub(crate) fn new(id: u32, name: &str) -> Self {
        let plain = |letter: char| if letter.is_control() || ",;".contains(letter) { ' ' } else { letter };
        // JPL's tables write "Mars (499)".
        let is_code = |code: &str| {
            code.strip_suffix(')').is_some_and(|digits| digits.parse::<u16>().is_ok_and(|code| code < 1000))
        };
        let name = name.rsplit_once(" (").filter(|(_, code)| is_code(code)).map_or(name, |(name, _)| name);
        let name: String = name.chars().map(plain).take(LONGEST_NAME).collect();
        let name =
            Some(name.trim().to_owned()).filter(|name| !name.is_empty()).unwrap_or_else(|| id.to_string());
        let first_word = name.split(' ').next().unwrap_or_default();
        let known = KNOWN.iter().find(|(known, _)| known.eq_ignore_ascii_case(first_word));
        // The color follows the name where that is a letter or a number, so that it survives a restart.
        let rank = match name.as_bytes() {
            &[letter @ b'A'..=b'Z'] => usize::from(letter - b'A'),
            _ => name.parse().unwrap_or(id as usize).saturating_sub(1),
        };
        Self {
            id,
            color: known.map_or(PALETTE[rank % PALETTE.len()], |known| known.1),
            name,
            is_prominent: true,
        }
    }

    /// Returns a member whose id and name none of `others` has.
    pub(super) fn after(others: &[Self]) -> Self {
        let id = others.iter().map(|other| other.id).max().unwrap_or(0) + 1;
        let lettered = others.iter().any(|other| !other.is_unnamed());
        let mut names =
            ('A'..='Z').filter(|_| lettered).map(String::from).chain((id..).map(|id| id.to_string()));
        Self::new(id, &names.find(|name| others.iter().all(|other| other.name != *name)).unwrap_or_default())
            .unlike(others)
    }

    /// Gives the member the color that is least like those of the others, unless its own is far enough from them.
    fn unlike(self, others: &[Self]) -> Self {
        let rgb = |color: Srgb| IVec3::from(color.map(i32::from));
        let others = Vec::from_iter(
            others.iter().filter(|other| other.is_prominent).take(MOST_COLORS).map(|other| rgb(other.color)),
        );
        let gap = |color: &Srgb| {
            others.iter().map(|other| other.distance_squared(rgb(*color))).min().unwrap_or(i32::MAX)
        };
        let hues = (0..MOST_COLORS)
            .map(|index| colorous::SINEBOW.eval_rational(index, MOST_COLORS + 1).into_array());
        let tint = |hue: Srgb, least: u8| {
            hue.map(|level| least + (f32::from(level) * f32::from(255 - least) / 255.0) as u8)
        };
        let tints = hues.flat_map(|hue| [40, 100, 160].map(|least| tint(hue, least)));
        let is_distinct = |color: &Srgb| gap(color) > LEAST_COLOR_GAP.pow(2);
        let usual = [self.color].into_iter().chain(PALETTE).find(is_distinct);
        Self { color: usual.or_else(|| tints.max_by_key(gap)).unwrap_or(self.color), ..self }
    }

    pub(super) fn is_unnamed(&self) -> bool {
        self.name.parse::<u32>().is_ok()
    }

    /// The body's name as it reads within a sentence.
    pub(super) fn in_full(&self) -> String {
        let is_bare = self.name.len() == 1 || self.is_unnamed();
        if is_bare { format!("body {}", self.name) } else { format!("{} (body {})", self.name, self.id) }
    }
}

pub(super) fn check(body: &Body) -> Result<()> {
    if body.mass < 0.0 {
        return Err(Error::input(format!("a mass must be from 0 to 1e60, not {}", text::exact(body.mass))));
    }
    if body.position.abs().max(body.velocity.abs()).max_element().max(body.mass) > LARGEST {
        return Err(Error::input("a body's numbers must be from -1e60 to 1e60"));
    }
    Ok(())
}

/// Returns `None` if the bodies are too many to list.
pub(super) fn write(members: &[Member], bodies: &[Body]) -> Option<String> {
    let row = |(member, Body { position: x, velocity: v, mass }): (&Member, &Body)| {
        format!("{},{}", text::list(&[x.x, x.y, x.z, v.x, v.y, v.z, *mass]), member.name)
    };
    (members.len() <= MOST_LISTED)
        .then(|| members.iter().zip(bodies).map(row).collect::<Vec<String>>().join(";"))
}

/// Parses a list of bodies. Those named in `known` keep their ids and colors, as long as they come in the same
/// order.
pub(super) fn read(typed: &str, known: &[Member]) -> Result<(Vec<Member>, Vec<Body>)> {
    let rows = || typed.split([';', '\n']).filter(|row| !row.trim().is_empty());
    if !(1..=MOST_LISTED).contains(&rows().count()) {
        return Err(Error::input(format!(
            "start must have from 1 to {MOST_LISTED} bodies, with ; between them"
        )));
    }
    let (mut last_id, mut earlier) = (0, Vec::new());
    let mut one = |row: &str| {
        let fields: Vec<&str> = row.split(',').collect();
        if !(7..=8).contains(&fields.len()) {
            return Err(Error::input(format!(
                "write x,y,z,vx,vy,vz,mass and any name, not {}",
                text::quoted(row)
            )));
        }
        let numbers: Vec<f64> = fields[..7].iter().map(|field| text::number(field)).collect::<Result<_>>()?;
        let (position, velocity) = (DVec3::from_slice(&numbers), DVec3::from_slice(&numbers[3..]));
        let body = Body { position, velocity, mass: numbers[6] };
        let mut member = Member::new(last_id + 1, fields.get(7).unwrap_or(&""));
        if let Some(same) = known.iter().find(|other| other.name == member.name && other.id > last_id) {
            member.clone_from(same);
        } else if earlier.len() < MOST_COLORS && !KNOWN.iter().any(|known| known.1 == member.color) {
            member = member.unlike(&earlier);
        }
        earlier.push(member.clone());
        last_id = member.id;
        check(&body).map(|()| (member, body))
    };
    (1..)
        .zip(rows())
        .map(|(number, row)| one(row).map_err(|error| error.within(format!("start, body {number}"))))
        .collect()
}

pub(super) fn save(members: &[Member], state: &mut State) {
    state.put("few.id", &members.iter().map(|member| member.id).collect::<Vec<u32>>());
    state.put("few.color", &members.iter().flat_map(|member| member.color).collect::<Vec<u8>>());
    state.put("few.prominent", &Vec::from_iter(members.iter().map(|member| u8::from(member.is_prominent))));
    state.put(
        "few.name",
        members.iter().map(|member| &member.name[..]).collect::<Vec<&str>>().join("\n").as_bytes(),
    );
}

pub(super) fn restore(state: &State) -> Result<Vec<Member>> {
    let (ids, names): (&[u32], Vec<&str>) =
        (state.get("few.id")?, state.text("few.name")?.split('\n').collect());
    if names.len() != ids.len() {
        return Err(state::unusable("few.name"));
    }
    let colors = state.exactly::<u8>("few.color", 3 * ids.len())?.as_chunks().0;
    let prominent = state.exactly::<u8>("few.prominent", ids.len())?;
    Ok((0..ids.len())
        .map(|row| Member {
            id: ids[row],
            name: names[row].to_owned(),
            color: colors[row],
            is_prominent: prominent[row] != 0,
        })
        .collect())
}
