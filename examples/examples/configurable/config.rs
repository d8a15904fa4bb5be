//! The application's config file, of which the prompt is one part.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use prompt_runtime::Overrides;
use serde::Deserialize;

#[derive(Default, Deserialize)]
pub struct Config {
    /// Required, but null if all its entries are commented out. An agent can be null too.
    #[serde(deserialize_with = "Option::deserialize")]
    agents: Option<BTreeMap<String, Option<Agent>>>,
}

/// Unknown keys are rejected, or a misspelled `prompt` would be silently ignored.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Agent {
    pub model: Option<String>,
    #[serde(default)]
    pub prompt: Overrides,
}

impl Config {
    /// Loads the file at `path`, or the sample if `path` is `None`.
    pub fn load(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else {
            return Ok(serde_saphyr::from_str(include_str!("agents.yaml"))?);
        };
        let error_context = format!("cannot read {}", path.display());
        let bytes = std::fs::read(path).context(error_context.clone())?;
        let config: Option<Self> = serde_saphyr::from_reader(&bytes[..]).with_context(|| {
            // Text copied from a web page has these, and the parser's excerpt cannot show them.
            match String::from_utf8_lossy(&bytes).lines().position(|line| line.contains(":\u{a0}"))
            {
                Some(index) => {
                    format!("{error_context} (line {} has a no-break space after `:`)", index + 1)
                }
                None => error_context,
            }
        })?;
        Ok(config.unwrap_or_default())
    }

    /// If `name` is `None`, returns the only agent or the one named `default`.
    pub fn into_agent(self, name: Option<&str>) -> Result<Agent> {
        let mut agents = self.agents.unwrap_or_default();
        let agent = if name.is_none() && agents.len() <= 1 {
            agents.into_values().next().flatten()
        } else {
            let name = name.unwrap_or("default");
            agents.remove(name).with_context(|| {
                let names = Vec::from_iter(agents.keys());
                format!("there is no agent `{name}`; the config has these for --agent: {names:?}")
            })?
        };
        Ok(agent.unwrap_or_default())
    }
}
