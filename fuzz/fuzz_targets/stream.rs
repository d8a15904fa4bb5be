//! Decodes arbitrary bytes as a stream, whose result must not depend on the chunk boundaries.
//! Byte 0 selects the provider, and byte 1 the chunk size.

#![no_main]

use aws_smithy_types::event_stream::{Header, HeaderValue, Message};
use prompt_fuzz::history::{check_completion, create_providers};
use prompt_runtime::{Completion, Provider, Request};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [provider_index, chunk_size, stream @ ..] = data else { return };
    let provider_index = usize::from(provider_index % 8);
    let chunk_size = usize::from(chunk_size % 16) + 1;
    let provider = &create_providers()[provider_index.min(5)];
    let stream = if provider_index > 5 { encode_frames(stream) } else { stream.to_vec() };

    let unsplit = decode_stream(provider, &stream, usize::MAX);
    let split = decode_stream(provider, &stream, chunk_size);
    assert_eq!(format!("{unsplit:?}"), format!("{split:?}"));
    if let Some(completion) = unsplit {
        check_completion(&completion);
    }
});

fn decode_stream(provider: &Provider, stream: &[u8], chunk_size: usize) -> Option<Completion> {
    let mut decoder = provider.decoder(&Request::default(), 200);
    for chunk in stream.chunks(chunk_size) {
        decoder.feed(chunk).ok()?;
    }
    decoder.finish().ok()
}

/// Encodes each line `kind name payload` as a Bedrock frame, since mutated frames fail their checksums.
fn encode_frames(lines: &[u8]) -> Vec<u8> {
    let mut stream = Vec::new();
    for line in String::from_utf8_lossy(lines).lines() {
        let mut words = line.splitn(3, ' ').map(str::to_owned);
        let [kind, name, payload] = std::array::from_fn(|_| words.next().unwrap_or_default());
        let headers =
            [(":event-type", &name), (":exception-type", &name), (":message-type", &kind)]
                .map(|(key, value)| Header::new(key, HeaderValue::String(value.clone().into())));
        let message = Message::new_from_parts(headers.into(), payload);
        aws_smithy_eventstream::frame::write_message_to(&message, &mut stream).unwrap();
    }
    stream
}
