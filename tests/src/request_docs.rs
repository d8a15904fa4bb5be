//! Runs the manual's pages on requests as doctests.

#[doc = include_str!("../../docs/requests.md")]
struct Requests;

#[doc = include_str!("../../docs/conversations.md")]
struct Conversations;

#[doc = include_str!("../../docs/caching.md")]
struct Caching;

#[doc = include_str!("../../docs/providers.md")]
struct Providers;

#[doc = include_str!("../../docs/functions.md")]
struct Functions;
