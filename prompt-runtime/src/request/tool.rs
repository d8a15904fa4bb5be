//! The tools that a model may call.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Deref;
use std::sync::OnceLock;

use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::api_id::Api;
use super::error::{Error, Result};
use super::json::{JsonString, RawJson, WriteJson, canonicalize};
use super::once_map::OnceMap;
use super::schema::{Dialect, Schema, SchemaSource, ToolSchema};

/// A tool's name, purpose and arguments. A clone shares them.
///
/// ```
/// use prompt_runtime::Tool;
/// use serde_json::json;
///
/// let schema = json!({"type": "object", "properties": {"number": {"type": "integer"}}});
/// let tool = Tool::new("find_parcel", "Looks a parcel up by its number.", schema);
/// assert_eq!(tool.name(), "find_parcel");
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Tool(Arc<ToolDefinition>);

#[derive(Debug, PartialEq, Eq)]
struct ToolDefinition {
    name: String,
    kind: ToolKind,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum ToolKind {
    Function(FunctionTool),
    Raw(RawJson),
}

#[derive(Clone)]
pub(crate) struct FunctionTool {
    pub(crate) description: Option<JsonString>,
    pub(crate) schema: Arc<ToolSchema>,
    pub(crate) source: SchemaSource,
    pub(crate) is_strict: bool,
}

/// The source of a schema matters only in strict mode.
impl PartialEq for FunctionTool {
    fn eq(&self, other: &Self) -> bool {
        self.description == other.description
            && self.schema.original == other.schema.original
            && self.is_strict == other.is_strict
            && (!self.is_strict || self.source == other.source)
    }
}

impl Eq for FunctionTool {}

impl fmt::Debug for FunctionTool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Function")
            .field("description", &self.description)
            .field("schema", &self.schema.original)
            .field("is_strict", &self.is_strict)
            .finish()
    }
}

impl ToolKind {
    pub(crate) fn function(&self) -> Option<&FunctionTool> {
        match self {
            Self::Function(function) => Some(function),
            Self::Raw(_) => None,
        }
    }
}

impl FunctionTool {
    /// Returns the schema of the tool `name` in a form that `dialect` accepts.
    pub(crate) fn adapt_schema(&self, name: &str, dialect: Dialect) -> Result<Cow<'_, str>> {
        let adapt_strict = || -> Result<String, String> {
            // Strict mode closes an object without `properties`, so it starts from the rewritten form.
            let schema = self.schema.get_for(Dialect::Local)?;
            self.schema.get_for(dialect)?;
            let schema = serde_json::from_str(schema).map_err(|cause| cause.to_string())?;
            let schema = Schema::new(schema, self.source);
            let adapted = schema.get_adapted(dialect);
            adapted
                .map(String::from)
                .map_err(|cause| format!("it cannot be strict, because {cause}"))
        };
        let schema = match self.is_strict {
            true => adapt_strict().map(Cow::Owned),
            false => self.schema.get_for(dialect).map(Cow::Borrowed),
        };
        schema.map_err(|cause| Error::invalid(format!("tool `{name}`: {cause}")))
    }

    /// Writes the members that have the same names on every API.
    pub(crate) fn write_name_and_description(&self, out: &mut Vec<u8>, name: &str) {
        out.write_raw(r#""name":"#).write_string(name);
        if let Some(description) = &self.description {
            out.write_raw(r#","description":"#).write_raw(description.quoted());
        }
    }
}

impl Tool {
    /// A tool whose arguments `schema` describes, such as one from an MCP server. A form that an API
    /// rejects is replaced with an equivalent one; if there is none, `body` fails and names it.
    pub fn new(name: impl Into<String>, description: impl AsRef<str>, schema: Value) -> Self {
        Self::from_schema(name.into(), description.as_ref(), schema, SchemaSource::RawJson)
    }

    fn from_schema(name: String, description: &str, schema: Value, source: SchemaSource) -> Self {
        let schema = canonicalize(schema);
        let schema = Arc::new(ToolSchema::new(schema.to_string().into(), Some(schema)));
        let description = JsonString::from_non_blank(description);
        Self::from_kind(
            name,
            ToolKind::Function(FunctionTool { description, schema, source, is_strict: false }),
        )
    }

    /// A tool whose arguments are a `T`, which should be a struct.
    ///
    /// ```
    /// #[derive(schemars::JsonSchema)]
    /// struct Find {
    ///     /// The number on the label.
    ///     number: u32,
    /// }
    ///
    /// let tool = prompt_runtime::Tool::of::<Find>("find_parcel", "Looks a parcel up.");
    /// ```
    #[cfg(feature = "schema")]
    pub fn of<T: schemars::JsonSchema>(
        name: impl Into<String>,
        description: impl AsRef<str>,
    ) -> Self {
        let mut schema = schemars::schema_for!(T);
        // They would cost tokens and are irrelevant to the model.
        schema.remove("$schema");
        schema.remove("title");
        Self::from_schema(
            name.into(),
            description.as_ref(),
            schema.to_value(),
            SchemaSource::RustType,
        )
    }

    /// A provider-specific tool definition, such as web search. It is not
    /// adapted; `name` only sorts it and lets [`ToolChoice`] refer to it.
    pub fn raw(name: impl Into<String>, definition: Value) -> Self {
        Self::from_kind(name.into(), ToolKind::Raw(RawJson::from_value(definition)))
    }

    pub(crate) fn from_kind(name: String, kind: ToolKind) -> Self {
        Self(Arc::new(ToolDefinition { name, kind }))
    }

    /// Makes the provider enforce the schema, which is adapted as an output [`Schema`] is. A
    /// [`raw`](Self::raw) tool is unchanged.
    #[must_use]
    pub fn strict(self) -> Self {
        let Some(function) = self.kind().function() else { return self };
        let function = FunctionTool { is_strict: true, ..function.clone() };
        Self::from_kind(self.name().into(), ToolKind::Function(function))
    }

    /// Whether [`strict`](Self::strict) applies.
    pub fn is_strict(&self) -> bool {
        self.kind().function().is_some_and(|function| function.is_strict)
    }

    /// The description. It is empty for a [`raw`](Self::raw) tool.
    pub fn description(&self) -> String {
        let description = self.kind().function().and_then(|function| function.description.as_ref());
        description.map(JsonString::decode).unwrap_or_default()
    }

    /// The schema's JSON before adaptation, or `None` for a [`raw`](Self::raw) tool.
    pub fn schema(&self) -> Option<&str> {
        self.kind().function().map(|function| &*function.schema.original)
    }

    /// The JSON of a [`raw`](Self::raw) tool.
    pub fn raw_definition(&self) -> Option<&str> {
        match self.kind() {
            ToolKind::Raw(definition) => Some(definition),
            ToolKind::Function(_) => None,
        }
    }

    /// The name that calls use.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub(crate) fn kind(&self) -> &ToolKind {
        &self.0.kind
    }

    /// The name, the description and the JSON.
    fn get_fields(&self) -> [&[u8]; 3] {
        let description = self.kind().function().and_then(|function| function.description.as_ref());
        let json = self.schema().or(self.raw_definition()).unwrap_or_default();
        [self.name().as_bytes(), description.map_or(&[], JsonString::quoted), json.as_bytes()]
    }

    /// Its serialized size, without the JSON that an API puts around it.
    pub(crate) fn measure_size(&self) -> usize {
        self.get_fields().iter().map(|field| field.len()).sum()
    }

    pub(crate) fn hash_with_seed(seed: u64, tool: &Self) -> u64 {
        let seed = seed ^ u64::from(tool.is_strict());
        tool.get_fields().into_iter().fold(seed, |seed, bytes| xxh3_64_with_seed(bytes, seed))
    }
}

impl fmt::Debug for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tool").field("name", &self.name()).field("kind", self.kind()).finish()
    }
}

/// A set of tools, sorted by name so that their order cannot invalidate the cache.
///
/// Methods take `impl Into<Tools>`, so they also accept a list of [`Tool`]s. A `Tools` that is
/// reused is serialized only once per API.
///
/// ```
/// use prompt_runtime::{Request, Tool, Tools};
/// use serde_json::json;
///
/// let tool = |name| Tool::new(name, "", json!({"type": "object"}));
/// let tools = Tools::from([tool("weigh"), tool("find")]);
/// assert_eq!(tools[0].name(), "find");
/// let request = Request::default().tools(&tools);
/// ```
#[derive(Clone, Default)]
pub struct Tools(Option<Arc<ToolSet>>);

struct ToolSet {
    sorted: Vec<Tool>,
    serialized: OnceMap<Api, Result<Box<[u8]>>>,
    fingerprint: OnceLock<u64>,
}

impl Tools {
    /// A hash of the definitions.
    pub(crate) fn get_fingerprint(&self) -> u64 {
        let Some(set) = &self.0 else { return 0 };
        *set.fingerprint.get_or_init(|| set.sorted.iter().fold(0, Tool::hash_with_seed))
    }

    /// Returns the list serialized for `api`, which is empty if there are no tools. `write` runs
    /// once per API.
    pub(crate) fn get_or_serialize(
        &self,
        api: Api,
        write: impl FnOnce(&mut Vec<u8>, &[Tool]) -> Result<()>,
    ) -> Result<&[u8]> {
        let Some(set) = &self.0 else { return Ok(&[]) };
        let serialized = set.serialized.get_or_init(api, || {
            validate_tools(&set.sorted)?;
            let mut out = Vec::with_capacity(512 * set.sorted.len());
            write(&mut out, &set.sorted)?;
            Ok(out.into_boxed_slice())
        });
        serialized.as_deref().map_err(Error::clone)
    }
}

/// The entries of a map from name to tool.
pub(crate) fn iter_by_name(tools: &[Tool]) -> impl Iterator<Item = (&str, &Tool)> {
    tools.iter().map(|tool| (tool.name(), tool))
}

pub(crate) fn validate_tools(sorted: &[Tool]) -> Result<()> {
    if let Some([duplicate, _]) = sorted.array_windows().find(|[a, b]| a.name() == b.name()) {
        let name = duplicate.name();
        return Err(Error::invalid(format!("two tools are named `{name}`; rename or drop one")));
    }
    match sorted
        .iter()
        .find(|tool| tool.raw_definition().is_some_and(|json| !json.starts_with('{')))
    {
        Some(tool) => Err(Error::invalid(format!(
            "tool `{}`: its definition must be a JSON object",
            tool.name()
        ))),
        None => Ok(()),
    }
}

impl Deref for Tools {
    type Target = [Tool];

    fn deref(&self) -> &[Tool] {
        self.0.as_ref().map_or(&[], |set| &set.sorted)
    }
}

impl PartialEq for Tools {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Tools {}

impl fmt::Debug for Tools {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(Tool::name)).finish()
    }
}

impl From<Vec<Tool>> for Tools {
    fn from(mut sorted: Vec<Tool>) -> Self {
        sorted.sort_by(|a, b| a.name().cmp(b.name()));
        Self((!sorted.is_empty()).then(|| {
            Arc::new(ToolSet { sorted, serialized: OnceMap::new(), fingerprint: OnceLock::new() })
        }))
    }
}

impl FromIterator<Tool> for Tools {
    fn from_iter<I: IntoIterator<Item = Tool>>(tools: I) -> Self {
        Vec::from_iter(tools).into()
    }
}

impl<const N: usize> From<[Tool; N]> for Tools {
    fn from(tools: [Tool; N]) -> Self {
        Vec::from(tools).into()
    }
}

impl<T: AsRef<[Tool]> + ?Sized> From<&T> for Tools {
    fn from(tools: &T) -> Self {
        tools.as_ref().to_vec().into()
    }
}

impl From<&Tools> for Tools {
    fn from(tools: &Tools) -> Self {
        tools.clone()
    }
}

/// Whether the model must call a tool.
///
/// ```
/// use prompt_runtime::{Request, ToolChoice};
///
/// let request = Request::default().tool_choice(ToolChoice::Tool("find_parcel".into()));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolChoice {
    /// The model decides.
    #[default]
    Auto,
    /// It must call at least one.
    Required,
    /// It must call none. The tools are still sent, so the cached prefix stays valid. On Bedrock,
    /// only Claude supports it.
    None,
    /// It must call the one with this name.
    Tool(String),
}
