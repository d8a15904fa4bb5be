//! Every response parses to its expected text, calls and usage.

use prompt_tests::recordings::{RECORDS, Record, report};

const CHUNK_SIZES: [usize; 5] = [7, 13, 61, 509, 4093];

fn find_difference(record: &Record, chunk_size: usize) -> Option<String> {
    let (completion, streamed_text) = match record.parse(&record.get_body(), chunk_size) {
        Err(_) if record.expected.error => return None,
        Err(error) => return Some(error.to_string()),
        Ok(_) if record.expected.error => return Some("no error".into()),
        Ok(parsed) => parsed,
    };
    if completion.usage != record.expected.usage {
        return Some(format!("usage {}, expected {}", completion.usage, record.expected.usage));
    }
    // The last event of a Responses stream repeats the text, and some recordings omit deltas.
    if streamed_text.is_some_and(|text| text.is_empty() != completion.text.is_empty()) {
        return Some("the text is not in the deltas".into());
    }
    record.find_answer_difference(&completion)
}

#[test]
fn every_response_agrees_with_its_record() {
    let failures =
        RECORDS.iter().zip(CHUNK_SIZES.iter().cycle()).filter_map(|(record, &chunk_size)| {
            Some(format!("{}: {}", record.source, find_difference(record, chunk_size)?))
        });
    report("responses", RECORDS.len(), &Vec::from_iter(failures));
}
