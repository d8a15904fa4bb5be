//! Images and documents.

use alloc::string::String;
use alloc::vec::Vec;

use crate::request::json::JsonString;

/// The file extension of each media type that an API needs one for.
const EXTENSIONS: &[(&str, &str)] = &[
    ("image/png", "png"),
    ("image/jpeg", "jpeg"),
    ("image/jpeg", "jpg"),
    ("image/gif", "gif"),
    ("image/webp", "webp"),
    ("application/pdf", "pdf"),
    ("text/plain", "txt"),
    ("text/csv", "csv"),
    ("text/html", "html"),
    ("text/markdown", "md"),
    ("application/msword", "doc"),
    ("application/vnd.openxmlformats-officedocument.wordprocessingml.document", "docx"),
    ("application/vnd.ms-excel", "xls"),
    ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsx"),
];

/// A file's contents.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Media {
    pub(crate) media_type: String,
    pub(crate) base64: JsonString,
}

impl Media {
    /// Providers reject a media type that contradicts the file's signature, so the signature takes
    /// precedence.
    pub(super) fn new(media_type: &str, bytes: &[u8]) -> Self {
        let media_type = match bytes {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xff, 0xd8, 0xff, ..] => "image/jpeg",
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => "image/gif",
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
            // Parameters such as `charset` are not part of any API's list of types.
            _ => media_type.split(';').next().unwrap_or_default().trim(),
        };
        let base64 = JsonString::new(&base64_simd::STANDARD.encode_to_string(bytes));
        Self { media_type: media_type.to_ascii_lowercase(), base64 }
    }

    /// Parses `data:TYPE;base64,DATA`.
    pub(super) fn from_data_url(url: &str) -> Option<Self> {
        let (media_type, base64) = url.strip_prefix("data:")?.split_once(";base64,")?;
        Some(Self::new(media_type, &base64_simd::STANDARD.decode_to_vec(base64).ok()?))
    }

    pub(crate) fn decode(&self) -> Vec<u8> {
        base64_simd::STANDARD.decode_to_vec(self.base64.escaped()).expect("it is valid base64")
    }

    pub(crate) fn is_pdf(&self) -> bool {
        self.media_type == "application/pdf"
    }

    pub(crate) fn get_extension(&self) -> Option<&'static str> {
        let entry = EXTENSIONS.iter().find(|(media_type, _)| *media_type == self.media_type);
        entry.map(|(_, extension)| *extension)
    }
}

/// Returns the media type that the file extension in `url` indicates.
pub(crate) fn infer_media_type(url: &str) -> Option<&'static str> {
    let (_, extension) = url.split(['?', '#']).next()?.rsplit_once('.')?;
    let entry = EXTENSIONS.iter().find(|(_, known)| known.eq_ignore_ascii_case(extension));
    entry.map(|(media_type, _)| *media_type)
}
