//! The requests to one index of OpenSearch or Elasticsearch.

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};
use ureq::http::{Method, Request, StatusCode, Uri};
use ureq::{Agent, Proxy};

use super::mapping::FieldMappings;
use crate::error::{Error, ErrorKind, Result};
use crate::host::document::Document;
use crate::http;
use crate::remedy::Remedy;
use crate::search::Retrieved;
use crate::term::limits;

const PAGE: usize = 500;
/// How long the server keeps its place between two pages.
const KEEP_ALIVE: &str = "5m";

#[derive(Clone)]
pub(crate) struct OpenSearchClient {
    agent: Agent,
    proxy: Option<Proxy>,
    /// The server's URL, with no slash at the end. The user is left out, since messages show the URL.
    server: String,
    index: String,
    authorization: Option<String>,
}

impl OpenSearchClient {
    pub fn new(url: &str) -> Result<OpenSearchClient> {
        // The URL may hold a password, so the message does not repeat it.
        let refusal = || {
            Error::invalid(
                "the host's URL is not that of an index; write one such as \
                 https://user:password@localhost:9200/shop, with any signs in the password percent-encoded",
            )
        };
        let uri: Uri = url.parse().map_err(|_| refusal())?;
        let scheme = uri.scheme_str().filter(|scheme| ["http", "https"].contains(scheme));
        let (scheme, authority) = scheme.zip(uri.authority()).ok_or_else(refusal)?;
        let (user, address) =
            authority.as_str().rsplit_once('@').unwrap_or(("", authority.as_str()));
        if uri.path().contains('@') || uri.query().is_some() {
            return Err(refusal());
        }
        let (prefix, index) =
            uri.path().trim_end_matches('/').rsplit_once('/').ok_or_else(refusal)?;
        let user: Vec<u8> = percent_decode_str(user).collect();
        let proxy = http::Proxies::from_env().choose(&uri).map_err(Error::invalid)?;
        Ok(OpenSearchClient {
            // No redirect is followed: it would carry the request to a server that nobody named.
            agent: http::config().proxy(proxy.clone()).build().into(),
            proxy,
            server: format!("{scheme}://{address}{prefix}"),
            index: index.to_owned(),
            authorization: (!user.is_empty())
                .then(|| format!("Basic {}", BASE64_STANDARD.encode(user))),
        })
    }

    pub fn authorize(&mut self, header: &str) {
        self.authorization.get_or_insert_with(|| header.trim().to_owned());
    }

    /// Trusts the certificates of a PEM file, in place of the system's.
    pub fn trust(&mut self, pem: &[u8]) -> Result<()> {
        let tls = http::trusting(pem).ok_or_else(|| {
            Error::invalid("it has no certificate; give the authority's, in PEM format")
        })?;
        self.agent = http::config().tls_config(tls).proxy(self.proxy.clone()).build().into();
        Ok(())
    }

    /// `None` if the user may not see them.
    pub fn mappings(&self) -> Result<Option<FieldMappings>> {
        match self.exchange(Method::GET, &format!("{}/_mapping", self.index), String::new())? {
            (StatusCode::FORBIDDEN, _) => Ok(None),
            answer => Ok(Some(FieldMappings::new(&self.accept(answer)?))),
        }
    }

    /// The number of matches of a request's body.
    pub fn count(&self, mut body: Value) -> Result<usize> {
        (body["size"], body["track_total_hits"]) = (0.into(), true.into());
        let answer = self.query(&format!("{}/_search", self.index), &body)?;
        let total = answer["hits"]["total"]["value"].as_u64();
        total.map(|total| total as usize).ok_or_else(|| self.failure("its answer has no count"))
    }

    /// Visits every document, a page at a time, with its `_id` and these fields, or else with all.
    pub fn scroll(
        &self,
        fields: &[&str],
        mut visit: impl FnMut(&Document<'_>) -> Result<()>,
    ) -> Result<()> {
        let first = json!({"size": PAGE, "sort": ["_doc"], "_source": sources(fields)});
        let mut cursor = Value::Null;
        let mut read = || {
            let start = format!("{}/_search?scroll={KEEP_ALIVE}", self.index);
            let mut page = self.query(&start, &first)?;
            let mut left = page["hits"]["total"]["value"].as_u64().unwrap_or(0);
            loop {
                cursor = page["_scroll_id"].take();
                let hits = self.hits(page)?;
                if hits.is_empty() {
                    return if left == 0 { Ok(()) } else { Err(self.incomplete()) };
                }
                left = left.saturating_sub(hits.len() as u64);
                hits.iter().try_for_each(|(document, _)| visit(&Document::new(document)))?;
                let next = json!({"scroll": KEEP_ALIVE, "scroll_id": cursor});
                page = self.query("_search/scroll", &next)?;
            }
        };
        let outcome = read();
        if !cursor.is_null() {
            // If this fails, the server lets go by itself in a few minutes.
            let cursors = json!({"scroll_id": [cursor]});
            _ = self.send(Method::DELETE, "_search/scroll", cursors.to_string());
        }
        outcome
    }

    /// The ids and scores of the best matches of a request's body.
    pub fn search(
        &self,
        mut body: Value,
        id: &str,
        texts: &[String],
        limit: usize,
    ) -> Result<Vec<Retrieved>> {
        let fields: Vec<&str> = texts.iter().map(String::as_str).chain([id]).collect();
        body["size"] = limit.into();
        body["_source"] = sources(&fields).into();
        let retrieved = |(object, score): &(Map<String, Value>, f32)| {
            let document = Document::new(object);
            let text: Vec<&str> = texts.iter().flat_map(|field| document.texts(field)).collect();
            Ok(Retrieved::new(document.id(id)?, *score).text(text.join("\n")))
        };
        self.hits(self.query(&format!("{}/_search", self.index), &body)?)?
            .iter()
            .map(retrieved)
            .collect()
    }

    /// An answer that lacks a shard's documents is refused: a harvest would drop their words.
    fn query(&self, path: &str, body: &Value) -> Result<Value> {
        let answer = self.send(Method::POST, path, body.to_string())?;
        let shards = |state: &str| answer["_shards"][state].as_u64().unwrap_or(0);
        // A shard that no node has is not counted as failed.
        if answer["timed_out"] == true
            || shards("failed") > 0
            || shards("successful") < shards("total")
        {
            return Err(self.incomplete());
        }
        Ok(answer)
    }

    fn incomplete(&self) -> Error {
        self.failure("only some of its shards answered; try again")
    }

    fn hits(&self, mut answer: Value) -> Result<Vec<(Map<String, Value>, f32)>> {
        let Some(Value::Array(hits)) = answer.pointer_mut("/hits/hits").map(Value::take) else {
            return Err(self.failure("its answer is not that of a search"));
        };
        let read = |mut hit: Value| {
            let mut document = match hit.get_mut("_source").map(Value::take) {
                Some(Value::Object(source)) => source,
                _ => return Err(self.failure("it does not store its documents' _source")),
            };
            document.insert("_id".to_owned(), hit["_id"].take());
            Ok((document, hit["_score"].as_f64().unwrap_or(0.0) as f32))
        };
        hits.into_iter().map(read).collect()
    }

    fn send(&self, method: Method, path: &str, body: String) -> Result<Value> {
        self.accept(self.exchange(method, path, body)?)
    }

    fn exchange(&self, method: Method, path: &str, body: String) -> Result<(StatusCode, Value)> {
        let mut request = Request::builder().method(method).uri(format!("{}/{path}", self.server));
        if let Some(authorization) = &self.authorization {
            request = request.header("Authorization", authorization);
        }
        let request = request.header("Content-Type", "application/json").body(body);
        let request = request.map_err(|cause| self.failure(cause))?;
        let mut response = self.agent.run(request).map_err(|cause| match cause.to_string() {
            // The TLS library's own error comes wrapped in several ways.
            cause if cause.contains("UnknownIssuer") => self
                .failure("its certificate is from an authority that this system does not know; name that authority")
                .with_remedy(Remedy::Authority),
            cause => self.failure(cause),
        })?;
        let body = response.body_mut().with_config().limit(limits::UNPACKED.most as u64);
        let body = body.read_to_vec().map_err(|cause| self.failure(cause))?;
        Ok((response.status(), serde_json::from_slice(&body).unwrap_or_default()))
    }

    fn accept(&self, (status, answer): (StatusCode, Value)) -> Result<Value> {
        if status.is_success() && answer.is_object() {
            return Ok(answer);
        }
        if status == 401 {
            let advice = "give a user and a password in the URL, or a token";
            return Err(self.failure(format_args!("{status}; {advice}")));
        }
        let reason = answer["error"]["root_cause"][0]["reason"].as_str();
        let reason = reason.unwrap_or("and not in OpenSearch's words");
        Err(self.failure(format_args!("{status}, {reason:.300}")))
    }

    fn failure(&self, cause: impl fmt::Display) -> Error {
        Error::new(ErrorKind::Io, format!("cannot read {self:?}: {cause}"))
    }
}

impl fmt::Debug for OpenSearchClient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.server, self.index)
    }
}

/// What to ask of `_source`. The text of a multi-field is under its parent's name.
fn sources<'a>(fields: &[&'a str]) -> Vec<&'a str> {
    let parents = fields.iter().filter_map(|field| Some(field.rsplit_once('.')?.0));
    fields.iter().copied().chain(parents).collect()
}
