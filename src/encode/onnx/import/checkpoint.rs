//! Reads what a sentence-transformers folder says of itself, and refuses what cannot be honoured.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::encode::onnx::manifest::{Pooling, read_json};
use crate::encode::onnx::{digest, unusable};
use crate::error::{Error, Result};

pub(super) struct SourceModel {
    pub config: Config,
    pub weights: PathBuf,
    pub tokenizer: PathBuf,
    pub pooling: Pooling,
    /// The modules after pooling.
    pub head: Vec<Head>,
    pub dimensions: usize,
    pub max_tokens: usize,
    pub prompt: String,
    pub lowercase: bool,
    pub reads_pairs: bool,
}

/// The transformer's `config.json`.
#[derive(Deserialize)]
pub(super) struct Config {
    model_type: String,
    pad_token_id: Option<usize>,
    pub vocab_size: usize,
    pub type_vocab_size: usize,
    pub max_position_embeddings: usize,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub layer_norm_eps: f32,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Head {
    Dense {
        #[serde(skip)]
        weights: PathBuf,
        /// What the names of its tensors start with.
        #[serde(skip)]
        name: &'static str,
        shape: [usize; 2],
        bias: bool,
        /// An ONNX operator.
        activation: &'static str,
    },
    Normalize,
}

/// An entry of `modules.json`.
#[derive(Deserialize)]
struct Module {
    path: String,
    #[serde(rename = "type")]
    class: String,
}

impl Module {
    /// The class without its package, which moves between releases.
    fn kind(&self) -> &str {
        match self.class.strip_prefix("sentence_transformers.") {
            Some(inner) => inner.rsplit('.').next().unwrap_or(inner),
            None => &self.class,
        }
    }
}

impl Config {
    /// The position of a phrase's first token. XLM-R starts counting after the id of its padding
    /// token.
    pub fn first_position(&self) -> usize {
        if self.model_type == "bert" { 0 } else { self.pad_token_id.unwrap_or(1).saturating_add(1) }
    }
}

impl SourceModel {
    pub fn read(folder: &Path) -> Result<SourceModel> {
        let listing = folder.join("modules.json");
        if !listing.is_file() {
            let message = "there is no modules.json; give a folder saved by sentence-transformers";
            return Err(unusable(message).within(folder.display()));
        }
        let modules: Vec<Module> = read_json(&listing)?;
        let (transformer, pooling, head) = match &modules[..] {
            [first, second, rest @ ..]
                if (first.kind(), second.kind()) == ("Transformer", "Pooling") =>
            {
                (folder.join(&first.path), folder.join(&second.path), rest)
            }
            _ => {
                let kinds: Vec<_> = modules.iter().map(Module::kind).collect();
                return Err(refuse(&listing, format!("the modules {kinds:?}")));
            }
        };

        let config = read_config(&transformer.join("config.json"))?;
        let prompt = read_prompt(&folder.join("config_sentence_transformers.json"))?;
        let settings_path = transformer.join("sentence_bert_config.json");
        let settings = optional_json(&settings_path)?;
        let tokenizer_settings = optional_json(&transformer.join("tokenizer_config.json"))?;
        let positions = config.max_position_embeddings.saturating_sub(config.first_position());
        let stated = read_processing(&settings_path, &settings["processing_kwargs"])?;
        let stated = stated.or(settings["max_seq_length"].as_u64());
        let stated = stated.or(tokenizer_settings["model_max_length"].as_u64());

        let mut dimensions = config.hidden_size;
        let head = head.iter().map(|module| match module.kind() {
            "Normalize" => Ok(Head::Normalize),
            "Dense" => read_dense(&folder.join(&module.path), &mut dimensions),
            other => Err(refuse(&listing, format!("the module {other}"))),
        });
        Ok(SourceModel {
            head: head.collect::<Result<_>>()?,
            pooling: read_pooling(&pooling.join("config.json"), &prompt)?,
            weights: required(&transformer, "model.safetensors")?,
            tokenizer: required(&transformer, "tokenizer.json")?,
            max_tokens: stated.map_or(positions, |stated| positions.min(stated as usize)),
            lowercase: settings["do_lower_case"] == true,
            reads_pairs: false,
            config,
            dimensions,
            prompt,
        })
    }

    /// Reads an XLM-R that classifies a pair of texts by one number.
    #[cfg(feature = "fetch")]
    pub fn read_cross_encoder(folder: &Path) -> Result<SourceModel> {
        let (config, weights) =
            (read_config(&folder.join("config.json"))?, required(folder, "model.safetensors")?);
        let dense = |name, outputs, activation| {
            let (weights, shape) = (weights.clone(), [outputs, config.hidden_size]);
            Head::Dense { weights, name, shape, bias: true, activation }
        };
        Ok(SourceModel {
            head: vec![
                dense("classifier.dense", config.hidden_size, "Tanh"),
                dense("classifier.out_proj", 1, "Identity"),
            ],
            tokenizer: required(folder, "tokenizer.json")?,
            pooling: Pooling::First,
            dimensions: 1,
            max_tokens: config.max_position_embeddings - config.first_position(),
            prompt: String::new(),
            lowercase: false,
            reads_pairs: true,
            config,
            weights,
        })
    }

    /// A hash of the weights, the tokenizer, and the settings that change a vector.
    pub fn fingerprint(&self) -> Result<String> {
        let mut files = vec![self.weights.clone(), self.tokenizer.clone()];
        files.extend(self.head.iter().filter_map(|module| match module {
            Head::Dense { weights, .. } => Some(weights.clone()),
            Head::Normalize => None,
        }));
        let SourceModel { config, pooling, head, prompt, lowercase, max_tokens, .. } = self;
        let layout =
            [config.num_hidden_layers, config.num_attention_heads, config.first_position()];
        digest::fingerprint(&files, &json!([layout, pooling, head, prompt, lowercase, max_tokens]))
    }
}

fn read_config(path: &Path) -> Result<Config> {
    let json: Value = read_json(path)?;
    expect(path, &json, "model_type", &[json!("bert"), json!("xlm-roberta")])?;
    expect(path, &json, "hidden_act", &[json!("gelu")])?;
    expect(path, &json, "position_embedding_type", &[json!("absolute")])?;
    expect(path, &json, "is_decoder", &[json!(false)])?;
    let config: Config = read_json(path)?;
    let sizes = [config.hidden_size, config.intermediate_size, config.type_vocab_size];
    if sizes.contains(&0)
        || config.num_hidden_layers == 0
        || !config.hidden_size.is_multiple_of(config.num_attention_heads)
        || config.max_position_embeddings <= config.first_position()
    {
        return Err(unusable("its sizes do not fit together; correct it").within(path.display()));
    }
    Ok(config)
}

/// The prompt that sentence-transformers applies when none is named.
fn read_prompt(path: &Path) -> Result<String> {
    let json = optional_json(path)?;
    expect(path, &json, "truncate_dim", &[])?;
    let Some(name) = json["default_prompt_name"].as_str() else { return Ok(String::new()) };
    json["prompts"][name].as_str().map(str::to_owned).ok_or_else(|| {
        unusable(format!("the default prompt {name:?} has no text; add it")).within(path.display())
    })
}

/// The greatest length, if the tokenizer's arguments give one. Any other argument that could change
/// a phrase's tokens is refused.
fn read_processing(path: &Path, arguments: &Value) -> Result<Option<u64>> {
    let mut max_length = None;
    // These two alone reach a tokenizer, and the later wins.
    for group in ["text", "common"] {
        for (key, value) in arguments[group].as_object().into_iter().flatten() {
            let is_honoured = match key.as_str() {
                "max_length" => {
                    max_length = value.as_u64();
                    max_length.is_some() || value.is_null()
                }
                "truncation" => *value == true || value == "longest_first" || value == "only_first",
                "add_special_tokens" => *value == true,
                // Padding is masked, and on the right it moves no token.
                "padding" | "pad_to_multiple_of" | "return_tensors" => true,
                "padding_side" => value == "right",
                _ => false,
            };
            if !is_honoured {
                // The Python exporter is no way round this.
                let message = format!(
                    "processing_kwargs with {key} = {value} cannot be converted; remove it, if the \
                     model can do without"
                );
                return Err(unusable(message).within(path.display()));
            }
        }
    }
    Ok(max_length)
}

fn read_pooling(path: &Path, prompt: &str) -> Result<Pooling> {
    let json: Value = read_json(path)?;
    if !prompt.is_empty() {
        expect(path, &json, "include_prompt", &[json!(true)])?;
    }
    // Older releases write one flag for each mode.
    let modes: Vec<&str> = match &json["pooling_mode"] {
        Value::String(mode) => vec![mode],
        Value::Array(modes) => modes.iter().filter_map(Value::as_str).collect(),
        _ => (json.as_object().into_iter().flatten())
            .filter(|(_, is_on)| **is_on == true)
            .filter_map(|(key, _)| key.strip_prefix("pooling_mode_"))
            .collect(),
    };
    match modes[..] {
        ["cls" | "cls_token"] => Ok(Pooling::First),
        ["mean" | "mean_tokens"] => Ok(Pooling::Mean),
        ["max" | "max_tokens"] => Ok(Pooling::Max),
        _ => Err(refuse(path, format!("the pooling {modes:?}"))),
    }
}

fn read_dense(folder: &Path, dimensions: &mut usize) -> Result<Head> {
    #[derive(Deserialize)]
    struct Dense {
        out_features: std::num::NonZeroUsize,
        bias: bool,
        activation_function: String,
    }

    let path = folder.join("config.json");
    let (json, dense): (Value, Dense) = (read_json(&path)?, read_json(&path)?);
    expect(&path, &json, "module_input_name", &[json!("sentence_embedding")])?;
    expect(&path, &json, "module_output_name", &[json!("sentence_embedding")])?;
    expect(&path, &json, "use_residual", &[json!(false)])?;
    let activation = match dense.activation_function.rsplit('.').next() {
        Some("Identity") => "Identity",
        Some("Tanh") => "Tanh",
        Some("ReLU") => "Relu",
        Some("Sigmoid") => "Sigmoid",
        _ => return Err(refuse(&path, format!("the activation {}", dense.activation_function))),
    };
    let shape = [dense.out_features.get(), *dimensions];
    *dimensions = shape[0];
    let weights = required(folder, "model.safetensors")?;
    Ok(Head::Dense { weights, name: "linear", shape, bias: dense.bias, activation })
}

/// Refuses a setting whose value the graph does not implement. A setting that is absent passes.
fn expect(path: &Path, json: &Value, key: &str, implemented: &[Value]) -> Result<()> {
    match &json[key] {
        value if value.is_null() || implemented.contains(value) => Ok(()),
        value => Err(refuse(path, format!("{key} = {value}"))),
    }
}

fn optional_json(path: &Path) -> Result<Value> {
    if path.exists() { read_json(path) } else { Ok(Value::Null) }
}

fn required(folder: &Path, file: &str) -> Result<PathBuf> {
    let path = folder.join(file);
    if path.is_file() { Ok(path) } else { Err(refuse(folder, format!("a model without {file}"))) }
}

fn refuse(place: &Path, what: impl Display) -> Error {
    let message = format!(
        "`model export` cannot convert {what}; use the Python exporter, `termbridge-onnx export`"
    );
    unusable(message).within(place.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn processing_kwargs_are_honoured_or_refused_by_name() {
        let read = |arguments| read_processing(Path::new("settings"), &arguments);
        let text = json!({"max_length": 9, "truncation": true, "padding": "max_length"});
        assert_eq!(read(Value::Null).unwrap(), None);
        assert_eq!(read(json!({"text": text, "image": {"size": 2}})).unwrap(), Some(9));
        assert_eq!(read(json!({"text": text, "common": {"max_length": 5}})).unwrap(), Some(5));
        for key in ["add_special_tokens", "truncation", "padding_side", "max_length", "unheard_of"]
        {
            let error = read(json!({"text": {key: false}})).unwrap_err().to_string();
            assert!(error.contains(&format!("processing_kwargs with {key} = false")), "{error}");
        }
    }
}
