//! The inputs that every group shares. All their text has quotes, newlines, `<` and non-ASCII.
//!
//! | Workload | Prefix | Context |
//! |---|---|---|
//! | S | 1 KB | 3 fields |
//! | M | 16 KB | 8 fields and a list of 20 items |
//! | L | 16 KB | twenty documents of 4 KB |

use serde::Serialize;

/// The prefix of S.
pub const SHORT_PREFIX: &str = "\
You are the clerk of a parcel depot in Zürich. Customers ask where a parcel is, when it will come \
and what to do when it is late or damaged.

- Look a parcel up with \"find_parcel\" before you say anything about it.
- Never guess a delivery date. If the record has none, say \"I don't have a date yet\".
- A parcel that weighs < 2 kg goes by letter post, and its number starts with \"LP\".
- Quote prices in francs and euros, such as \"CHF 12 (13 €)\", and round neither.
- When a customer writes in French or Italian, answer in that language: « bien sûr », «certo».
- If two records disagree, trust the later scan and tell the customer that you did so.
- Offer a refund only after the depot has searched for five working days without result.
- Do not read out an address unless the customer has given its postcode first.
- For customs questions, give the form's name and the office's hours, and nothing more.

Answer in two sentences at most, and end with the parcel's number so that it is easy to find.";

/// The prefix of M and L.
pub const LONG_PREFIX: &str =
    const_format::concatcp!(const_format::str_repeat!(PARAGRAPH, 15), SHORT_PREFIX);

const PARAGRAPH: &str = const_format::concatcp!(SHORT_PREFIX, "\n\n");

/// The context of S.
#[derive(Serialize)]
pub struct Small {
    pub today: String,
    pub customer: String,
    pub waiting: u32,
}

/// The context of M.
#[derive(Serialize)]
pub struct Medium {
    pub today: String,
    pub customer: String,
    pub waiting: u32,
    pub depot: String,
    pub language: String,
    pub parcels: u64,
    pub insured: bool,
    pub note: String,
    pub scans: Vec<String>,
}

/// The context of L.
#[derive(Serialize)]
pub struct Large {
    pub documents: Vec<Document>,
}

#[derive(Serialize)]
pub struct Document {
    pub id: u32,
    pub text: String,
}

pub fn create_small() -> Small {
    Small { today: "2027-01-04".into(), customer: "Zoë \"Zo\" Müller".into(), waiting: 3 }
}

pub fn create_medium() -> Medium {
    let Small { today, customer, waiting } = create_small();
    Medium {
        today,
        customer,
        waiting,
        depot: "Zürich-Mülligen".into(),
        language: "de-CH".into(),
        parcels: 48_211,
        insured: true,
        note: generate_line(1, 120),
        scans: (0..20).map(|scan| generate_line(100 + scan, 48)).collect(),
    }
}

pub fn create_large() -> Large {
    let document = |id| Document { id, text: generate_text(200 + u64::from(id), 4096) };
    Large { documents: (0..20).map(document).collect() }
}

/// Generates about `bytes` of seeded text, in lines of about 80 bytes.
pub fn generate_text(seed: u64, bytes: usize) -> String {
    const PLAIN_WORDS: &str = "the a of to and in is was parcel depot van route scan label customer \
        driver morning delivery signature address weight left arrived sorted returned before after \
        because Friday northern damaged number office, late. again. today,";
    const SPECIAL_WORDS: [&str; 8] =
        ["\"fragile\"", "\"held\"", "<2kg", "a<b", "café", "Zürich", "荷物", "C:\\scans"];

    let plain: Vec<&str> = PLAIN_WORDS.split_whitespace().collect();
    let mut random = fastrand::Rng::with_seed(seed);
    let mut text = String::new();
    while text.len() < bytes {
        if !text.is_empty() {
            text.push(if random.u8(..13) == 0 { '\n' } else { ' ' });
        }
        let words = if random.u8(..16) == 0 { &SPECIAL_WORDS[..] } else { &plain };
        text.push_str(words[random.usize(..words.len())]);
    }
    text
}

/// Like [`generate_text`], without newlines.
pub fn generate_line(seed: u64, bytes: usize) -> String {
    generate_text(seed, bytes).replace('\n', " ")
}
