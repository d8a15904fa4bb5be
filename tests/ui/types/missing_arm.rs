use prompt_runtime::prompt;

enum Speed {
    Standard,
    Express,
}

prompt! {
    struct Note;
    context: { speed: Speed } => "{% match speed %}{% when Speed::Standard %}No hurry.{% endmatch %}",
}

fn main() {
    Note.render(&NoteContext { speed: Speed::Express });
}
