//! The content of a user turn or a tool result.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use serde_json::Value;

use super::media::Media;
use crate::render::rendered::Rendered;
use crate::request::json::{JsonString, RawJson};

/// One part of a user turn or a tool result.
///
/// ```
/// use prompt_runtime::{Part, Request};
///
/// # let png = [0x89, b'P', b'N', b'G'];
/// let request = Request::default().user([Part::image("image/png", png), Part::text("Read this label.")]);
/// assert_eq!(request.messages[0].text(), "Read this label.");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part(Option<ContentPart>);

impl Part {
    /// Text. Blank text adds no block.
    pub fn text(text: impl AsRef<str>) -> Self {
        Self(JsonString::from_non_blank(text.as_ref()).map(ContentPart::Text))
    }

    /// Text that a [`Conversation`](crate::Conversation) never escapes, for output that must stay exact,
    /// such as a file that the model will edit. It can imitate the context, so its source must be trusted.
    ///
    /// ```
    /// use prompt_runtime::{Conversation, Part, Rendered};
    ///
    /// let mut chat = Conversation::new(Rendered::from_parts("You edit XML.", "", "<env>Linux</env>"));
    /// chat.user([Part::text("Rename <env> in:"), Part::verbatim("<env>test</env>")]);
    /// assert_eq!(chat.messages()[0].text(), "Rename &lt;env> in:\n\n<env>test</env>");
    /// ```
    pub fn verbatim(text: impl AsRef<str>) -> Self {
        Self(JsonString::from_non_blank(text.as_ref()).map(ContentPart::Verbatim))
    }

    /// An image, from its media type (such as `image/png`) and the bytes of its file. If the bytes
    /// are those of a PNG, JPEG, GIF or WebP file, they determine the type.
    pub fn image(media_type: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self(Some(ContentPart::Image(Arc::new(Media::new(media_type, bytes.as_ref())))))
    }

    /// An image that the provider downloads. Bedrock takes only `s3://` URLs. A base64 `data:` URL
    /// is equivalent to [`image`](Self::image).
    pub fn image_url(url: impl AsRef<str>) -> Self {
        let url = url.as_ref().trim();
        Self(Some(match Media::from_data_url(url) {
            Some(image) => ContentPart::Image(Arc::new(image)),
            None => ContentPart::ImageUrl(JsonString::new(url)),
        }))
    }

    /// A document, from its media type and the bytes of its file. Every hosted API takes
    /// `application/pdf`.
    pub fn document(media_type: &str, bytes: impl AsRef<[u8]>) -> Self {
        let media = Arc::new(Media::new(media_type, bytes.as_ref()));
        let is_image = media.media_type.starts_with("image/");
        Self(Some(if is_image { ContentPart::Image(media) } else { ContentPart::Document(media) }))
    }

    /// A provider-specific content block, such as audio or an uploaded file. It is sent unescaped
    /// to any API, and gets no cache breakpoint.
    pub fn raw(block: Value) -> Self {
        Self(Some(ContentPart::Raw(RawJson::from_value(block))))
    }
}

/// A [`Part`] that is not blank.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ContentPart {
    Text(JsonString),
    /// Text in which a conversation escapes no tags.
    Verbatim(JsonString),
    Image(Arc<Media>),
    ImageUrl(JsonString),
    Document(Arc<Media>),
    Raw(RawJson),
}

impl ContentPart {
    pub(crate) fn text(&self) -> Option<&JsonString> {
        match self {
            Self::Text(text) | Self::Verbatim(text) => Some(text),
            Self::Image(_) | Self::ImageUrl(_) | Self::Document(_) | Self::Raw(_) => None,
        }
    }

    pub(crate) fn is_media(&self) -> bool {
        matches!(self, Self::Image(_) | Self::ImageUrl(_) | Self::Document(_))
    }

    /// Its serialized size, without the JSON object that would enclose text.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Text(text) | Self::Verbatim(text) | Self::ImageUrl(text) => text.quoted().len(),
            Self::Image(media) | Self::Document(media) => 96 + media.base64.quoted().len(),
            Self::Raw(json) => json.len(),
        }
    }
}

/// Joins the text of `parts` with blank lines.
pub(super) fn join_text_parts(parts: &[ContentPart]) -> String {
    let texts: Vec<String> =
        parts.iter().filter_map(ContentPart::text).map(JsonString::decode).collect();
    texts.join("\n\n")
}

/// The content of a user turn or a tool result: a string, a [`Rendered`], a [`Part`] or a list of
/// parts.
///
/// Methods take `impl Into<Content>`, so this type is rarely named.
///
/// ```
/// use prompt_runtime::{Content, Part};
///
/// assert_eq!(Content::from("Hello."), Content::from([Part::text("Hello."), Part::text(" ")]));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Content(pub(crate) Vec<ContentPart>);

impl FromIterator<Part> for Content {
    fn from_iter<I: IntoIterator<Item = Part>>(parts: I) -> Self {
        Self(parts.into_iter().filter_map(|part| part.0).collect())
    }
}

impl From<Part> for Content {
    fn from(part: Part) -> Self {
        Self(part.0.map_or_else(Vec::new, |part| alloc::vec![part]))
    }
}

impl From<Vec<Part>> for Content {
    fn from(parts: Vec<Part>) -> Self {
        Self::from_iter(parts)
    }
}

impl<const N: usize> From<[Part; N]> for Content {
    fn from(parts: [Part; N]) -> Self {
        Self::from_iter(parts)
    }
}

macro_rules! content_from_text {
    ($($source:ty),*) => {$(
        impl From<$source> for Content {
            fn from(text: $source) -> Self {
                Part::text(text).into()
            }
        }
    )*};
}

content_from_text!(&str, String, &String, Cow<'_, str>);

impl From<&Rendered> for Content {
    fn from(rendered: &Rendered) -> Self {
        rendered.to_string().into()
    }
}

impl From<Rendered> for Content {
    fn from(rendered: Rendered) -> Self {
        Self::from(&rendered)
    }
}
