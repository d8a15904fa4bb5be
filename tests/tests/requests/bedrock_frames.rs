//! Bedrock's binary framing, against frames that the AWS SDK's encoder writes.

use aws_smithy_eventstream::frame::write_message_to;
use aws_smithy_types::DateTime;
use aws_smithy_types::event_stream::{Header, HeaderValue, Message};
use prompt_runtime::{Delta, ErrorKind, Request};
use prompt_tests::mock_api::response::bedrock::encode_frame;
use prompt_tests::mock_api::*;

fn feed_bytes(bytes: &[u8]) -> Result<Vec<Delta>, prompt_runtime::Error> {
    Api::Bedrock.provider().decoder(&Request::default().stream(), 200).feed(bytes)
}

#[test]
fn headers_of_every_type_are_skipped() {
    let values = [
        HeaderValue::Bool(true),
        HeaderValue::Bool(false),
        HeaderValue::Byte(1),
        HeaderValue::Int16(2),
        HeaderValue::Int32(3),
        HeaderValue::Int64(4),
        HeaderValue::ByteArray(vec![0xff; 300].into()),
        HeaderValue::Timestamp(DateTime::from_secs(5)),
        HeaderValue::Uuid(6),
    ];
    let mut headers = Vec::from(values.map(|value| Header::new("other", value)));
    headers.push(Header::new(":event-type", HeaderValue::String("contentBlockDelta".into())));
    let mut bytes = Vec::new();
    let message = Message::new_from_parts(headers, r#"{"delta":{"text":"Hi"}}"#);
    write_message_to(&message, &mut bytes).unwrap();
    assert_eq!(feed_bytes(&bytes).unwrap(), [Delta::Text("Hi".into())]);
}

#[test]
fn a_flipped_bit_in_any_byte_is_malformed() {
    let frame = encode_frame(&[(":event-type", "messageStart")], "{}");
    for index in 0..frame.len() {
        let mut corrupt = frame.clone();
        corrupt[index] ^= 1;
        assert_eq!(feed_bytes(&corrupt).unwrap_err().kind(), ErrorKind::Malformed, "byte {index}");
    }
}

#[test]
fn an_error_frame_is_reported() {
    let headers = [
        (":message-type", "error"),
        (":error-code", "InternalError"),
        (":error-message", "Failed."),
    ];
    let error = feed_bytes(&encode_frame(&headers, "")).unwrap_err();
    assert_eq!((error.kind(), error.message()), (ErrorKind::Overloaded, "Failed."));
}
