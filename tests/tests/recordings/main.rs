//! Replays exchanges that were recorded from hosted providers. They are not part of the repository,
//! so each test passes without checking anything unless `../shared/recordings` exists.

mod follow_up;
mod mutation;
mod replay;
