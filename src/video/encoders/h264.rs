//! The built-in MP4 encoder: OpenH264.

use super::mp4::Mp4;
use super::yuv::Yuv;
use super::{EncodeSettings, Encoder, Picture, Quality};
use openh264::OpenH264API;
use openh264::encoder::{
    self, BitRate, EncoderConfig, FrameRate, IntraFramePeriod, Profile, QpRange, RateControlMode, VuiConfig,
};
use openh264::formats::YUVSlices;
use std::io;

/// Players can only jump to a keyframe.
const SECONDS_PER_KEYFRAME: u32 = 4;
/// The library's own limit.
const MOST_THREADS: usize = 4;
const LARGEST_SLICE_BYTES: u32 = 1_000_000;

pub(super) struct BuiltIn {
    encoder: encoder::Encoder,
    yuv: Yuv,
    file: Mp4,
}

fn failed(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!(
        "the built-in encoder failed ({cause}); try standard quality, or install ffmpeg"
    ))
}

/// As it starts, the library warns on standard error that it may not skip frames. Its wrapper only
/// turns the log off after that.
#[expect(unsafe_code)]
fn silence(encoder: &mut encoder::Encoder) {
    let mut level = openh264_sys2::WELS_LOG_QUIET;
    // SAFETY: this option reads one C int during the call, and may be set before initialization.
    unsafe {
        encoder.raw_api().set_option(openh264_sys2::ENCODER_OPTION_TRACE_LEVEL, (&raw mut level).cast())
    };
}

impl BuiltIn {
    pub(super) fn new(settings: &EncodeSettings) -> io::Result<Self> {
        // The quantizer stays at its finest until the bit rate would pass the limit.
        let quantizers = match settings.quality {
            Quality::Standard => QpRange::new(21, 40),
            Quality::High => QpRange::new(16, 24),
        };
        let configuration = EncoderConfig::new()
            .skip_frames(false)
            .rate_control_mode(RateControlMode::Bitrate)
            .bitrate(BitRate::from_bps(settings.most_bit_rate()))
            .qp(quantizers)
            .max_frame_rate(FrameRate::from_hz(settings.fps as f32))
            .intra_frame_period(IntraFramePeriod::from_num_frames(SECONDS_PER_KEYFRAME * settings.fps))
            .adaptive_quantization(false)
            .background_detection(false)
            .profile(Profile::High)
            .vui(VuiConfig::bt709());
        // Each thread takes a slice of the picture, and there are several only if their size is limited.
        let configuration = match (rayon::current_num_threads() / 2).min(MOST_THREADS) {
            ..2 => configuration,
            threads => configuration.num_threads(threads as u16).max_slice_len(LARGEST_SLICE_BYTES),
        };
        let mut encoder =
            encoder::Encoder::with_api_config(OpenH264API::from_source(), configuration).map_err(failed)?;
        silence(&mut encoder);
        Ok(Self { encoder, yuv: Yuv::default(), file: Mp4::new(settings)? })
    }
}

impl Encoder for BuiltIn {
    fn add(&mut self, picture: &Picture, _: &str) -> io::Result<()> {
        self.yuv.convert(picture);
        let [width, height] = picture.size.map(|side| side as usize);
        let (luma, chroma) = self.yuv.0.split_at(width * height);
        let (blueness, redness) = chroma.split_at(chroma.len() / 2);
        let planes =
            YUVSlices::new((luma, blueness, redness), (width, height), (width, width / 2, width / 2));
        let stream = self.encoder.encode(&planes).map_err(failed)?;
        let layers: Vec<_> = (0..stream.num_layers()).filter_map(|index| stream.layer(index)).collect();
        let units =
            layers.iter().flat_map(|layer| (0..layer.nal_count()).filter_map(|index| layer.nal_unit(index)));
        // Each NAL unit starts with a start code of zeros and a one, which the MP4 leaves out.
        self.file.add(units.filter_map(|unit| unit.splitn(2, |&byte| byte == 1).nth(1)))
    }

    fn finish(self: Box<Self>, recipe: &str) -> io::Result<()> {
        self.file.finish(recipe)
    }
}
