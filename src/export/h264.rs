//! Checking the frames that a browser's H.264 encoder gives, and declaring their colors.

use h264_reader::nal::{
    Nal, RefNal, UnitType, WritableNal,
    sps::{ColourDescription, SeqParameterSet, VideoFormat, VideoSignalType},
};
use muxide::codec::AnnexBNalIter;

const START_CODE: [u8; 4] = [0, 0, 0, 1];
/// The number of BT.709 among H.264's primaries, transfer functions and matrices alike.
const BT_709: u8 = 1;

#[derive(Debug, thiserror::Error)]
pub enum FrameError {
    #[error("it holds no picture")]
    NoPicture,
    #[error("a header in it is damaged")]
    Header,
    #[error("its sequence parameters are damaged")]
    Parameters,
}

/// Takes a frame in Annex B form, and returns it with BT.709 declared in its sequence parameters.
///
/// Firefox's encoder declares no colors, and players then guess them from the size of the picture.
pub fn checked_and_tagged(frame: &[u8]) -> Result<Vec<u8>, FrameError> {
    let (mut output, mut has_picture) = (Vec::with_capacity(frame.len()), false);
    for bytes in AnnexBNalIter::new(frame).filter(|bytes| !bytes.is_empty()) {
        let unit = RefNal::new(bytes, &[], true);
        let header = unit.header().map_err(|_| FrameError::Header)?;
        output.extend(START_CODE);
        match header.nal_unit_type() {
            UnitType::SeqParameterSet => {
                let mut parameters = SeqParameterSet::from_bits(unit.rbsp_bits())
                    .map_err(|_| FrameError::Parameters)?;
                declare_bt_709(&mut parameters);
                parameters
                    .write_with_header(header, &mut output)
                    .map_err(|_| FrameError::Parameters)?;
            }
            kind => {
                has_picture |= matches!(
                    kind,
                    UnitType::SliceLayerWithoutPartitioningIdr
                        | UnitType::SliceLayerWithoutPartitioningNonIdr
                );
                output.extend(bytes);
            }
        }
    }
    has_picture.then_some(output).ok_or(FrameError::NoPicture)
}

fn declare_bt_709(parameters: &mut SeqParameterSet) {
    let signal = &mut parameters.vui_parameters.get_or_insert_default().video_signal_type;
    // An encoder that declares the full range has converted the samples to it.
    let video_full_range_flag = signal.as_ref().is_some_and(|it| it.video_full_range_flag);
    *signal = Some(VideoSignalType {
        video_format: VideoFormat::Unspecified,
        video_full_range_flag,
        colour_description: Some(ColourDescription {
            colour_primaries: BT_709,
            transfer_characteristics: BT_709,
            matrix_coefficients: BT_709,
        }),
    });
}
