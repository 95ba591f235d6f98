//! Reading and searching one index of OpenSearch or Elasticsearch.

mod client;
mod mapping;

pub(super) use client::OpenSearchClient;
pub(super) use mapping::unmarked;
