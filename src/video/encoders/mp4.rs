//! One H.264 track in an MP4, with the index first, so that it plays while it downloads.

use super::EncodeSettings;
use crate::base::files::{self, AtomicFile};
use crate::io::recipe;
use mp4_atom::{self as atom, Encode};
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

/// H.264 NAL unit types: an IDR slice, the SPS and the PPS.
const KEYFRAME: u8 = 5;
const SEQUENCE_PARAMETERS: u8 = 7;
const PICTURE_PARAMETERS: u8 = 8;
/// Units of the track's clock in a frame.
const TICKS_PER_FRAME: u32 = 1000;
/// The header of the `mdat` box, which holds the frames, in its 64-bit form.
const DATA_HEADER_BYTES: u64 = 16;

/// The place of `level_idc` in the SPS.
const LEVEL_BYTE: usize = 3;
/// Ten times each level from 3 on, with its most macroblocks a second (H.264, table A-1).
const LEVELS: [(u8, u64); 11] = [
    (30, 40_500),
    (31, 108_000),
    (32, 216_000),
    (40, 245_760),
    (42, 522_240),
    (50, 589_824),
    (51, 983_040),
    (52, 2_073_600),
    (60, 4_177_920),
    (61, 8_355_840),
    (62, 16_711_680),
];
/// The levels below 6 allow no more frames a second.
const MOST_FPS_BELOW_LEVEL_6: u32 = 172;

/// The level that this rate of macroblocks needs, or else the highest. OpenH264 knows no rate above 60 frames a second
/// and no level above 5.2, so its own choice can be too low.
fn least_level(size: [u32; 2], fps: u32) -> u8 {
    let rate = size.map(|side| u64::from(side.div_ceil(16))).iter().product::<u64>() * u64::from(fps);
    let suits = |&(level, most): &(u8, u64)| rate <= most && (level >= 60 || fps <= MOST_FPS_BELOW_LEVEL_6);
    LEVELS.into_iter().find(suits).map_or(62, |(level, _)| level)
}

pub(super) struct Mp4 {
    settings: EncodeSettings,
    /// The frames wait in a file with no name until their index is known.
    spool: BufWriter<File>,
    sizes: Vec<u32>,
    /// Counted from 1.
    keyframes: Vec<u32>,
    /// The SPS and the PPS.
    parameters: [Vec<u8>; 2],
}

impl Mp4 {
    pub(super) fn new(settings: &EncodeSettings) -> io::Result<Self> {
        let spool = BufWriter::new(tempfile::tempfile_in(files::folder_of(&settings.path))?);
        Ok(Self {
            settings: settings.clone(),
            spool,
            sizes: Vec::new(),
            keyframes: Vec::new(),
            parameters: Default::default(),
        })
    }

    /// Appends the NAL units of one frame.
    pub(super) fn add<'a>(&mut self, units: impl Iterator<Item = &'a [u8]>) -> io::Result<()> {
        let (mut size, mut is_key) = (0, false);
        for unit in units {
            match unit.first().map(|header| header & 0x1f) {
                Some(SEQUENCE_PARAMETERS) => {
                    self.parameters[0] = unit.to_vec();
                    if let Some(level) = self.parameters[0].get_mut(LEVEL_BYTE) {
                        *level = least_level(self.settings.size, self.settings.fps).max(*level);
                    }
                }
                Some(PICTURE_PARAMETERS) => self.parameters[1] = unit.to_vec(),
                kind => {
                    self.spool.write_all(&(unit.len() as u32).to_be_bytes())?;
                    self.spool.write_all(unit)?;
                    size += 4 + unit.len() as u32;
                    is_key |= kind == Some(KEYFRAME);
                }
            }
        }
        if size == 0 {
            return Err(io::Error::other("the built-in encoder dropped a frame; install ffmpeg"));
        }
        self.sizes.push(size);
        self.keyframes.extend(is_key.then_some(self.sizes.len() as u32));
        Ok(())
    }

    /// Writes the file. `recipe` is the scene file to embed, from which the video can be reopened.
    pub(super) fn finish(self, recipe: &str) -> io::Result<()> {
        // The head's size does not depend on the offsets in it, so a dry run measures it.
        let start = self.head(0).map_err(io::Error::other)?.len() as u64 + DATA_HEADER_BYTES;
        let head = self.head(start).map_err(io::Error::other)?;
        let mut spool = self.spool.into_inner().map_err(io::IntoInnerError::into_error)?;
        let size = DATA_HEADER_BYTES + spool.stream_position()?;
        spool.rewind()?;

        let mut atomic_file = AtomicFile::new(&self.settings.path)?;
        // A box size of 1 means that a 64-bit size follows the name.
        atomic_file.write_all(&[&head[..], &1u32.to_be_bytes(), b"mdat", &size.to_be_bytes()].concat())?;
        io::copy(&mut spool, &mut atomic_file)?;
        recipe::append_to_mp4(&mut atomic_file, recipe)?;
        atomic_file.finish()
    }

    /// The boxes that come before the frames, given that the frames begin at `start`.
    fn head(&self, start: u64) -> atom::Result<Vec<u8>> {
        let [width, height] = self.settings.size.map(|side| side as u16);
        let (timescale, duration) =
            (TICKS_PER_FRAME * self.settings.fps, u64::from(TICKS_PER_FRAME) * self.sizes.len() as u64);
        let dref = atom::Dref { entries: vec![atom::DrefEntry::Url(atom::Url::default())] };
        let minf = atom::Minf {
            vmhd: Some(atom::Vmhd::default()),
            dinf: atom::Dinf { dref },
            stbl: self.index(start)?,
            ..Default::default()
        };
        let track = atom::Trak {
            tkhd: atom::Tkhd {
                track_id: 1,
                duration,
                enabled: true,
                in_movie: true,
                width: width.into(),
                height: height.into(),
                ..Default::default()
            },
            mdia: atom::Mdia {
                mdhd: atom::Mdhd { timescale, duration, language: "und".to_owned(), ..Default::default() },
                hdlr: atom::Hdlr { handler: b"vide".into(), name: "masscloud".to_owned() },
                minf,
            },
            ..Default::default()
        };
        let mvhd = atom::Mvhd { timescale, duration, rate: 1.into(), next_track_id: 2, ..Default::default() };
        let compatible_brands = [b"isom", b"iso2", b"avc1", b"mp41"].map(Into::into).to_vec();
        let mut head = Vec::new();
        atom::Ftyp { major_brand: b"isom".into(), minor_version: 512, compatible_brands }
            .encode(&mut head)?;
        atom::Moov { mvhd, trak: vec![track], ..Default::default() }.encode(&mut head)?;
        Ok(head)
    }

    fn index(&self, start: u64) -> atom::Result<atom::Stbl> {
        let [width, height] = self.settings.size.map(|side| side as u16);
        let codec = atom::Avc1 {
            visual: atom::Visual { data_reference_index: 1, width, height, ..Default::default() },
            avcc: atom::Avcc {
                // The High profile adds the chroma format and the bit depths, which are 4:2:0 and 8.
                ext: Some(atom::AvccExt::default()),
                ..atom::Avcc::new(&self.parameters[0], &self.parameters[1])?
            },
            // 1 stands for BT.709.
            colr: Some(atom::Colr::new(1, 1, 1, false)?),
            ..Default::default()
        };
        let offsets =
            self.sizes.iter().scan(start, |at, &size| Some(std::mem::replace(at, *at + u64::from(size))));
        let every_frame =
            atom::SttsEntry { sample_count: self.sizes.len() as u32, sample_delta: TICKS_PER_FRAME };
        let one_frame_each =
            atom::StscEntry { first_chunk: 1, samples_per_chunk: 1, sample_description_index: 1 };
        Ok(atom::Stbl {
            stsd: atom::Stsd { codecs: vec![codec.into()] },
            stts: atom::Stts { entries: vec![every_frame] },
            stss: Some(atom::Stss { entries: self.keyframes.clone() }),
            stsc: atom::Stsc { entries: vec![one_frame_each] },
            stsz: atom::Stsz { samples: atom::StszSamples::Different { sizes: self.sizes.clone() } },
            co64: Some(atom::Co64 { entries: offsets.collect() }),
            ..Default::default()
        })
    }
}
