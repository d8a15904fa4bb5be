use prompt_runtime::prompt;

prompt! {
    struct Note;
    context: { text: &str } => "{{ text | truncate: 20 }}",
}

fn main() {
    Note.render(&NoteContext { text: "Late." });
}
