use prompt_runtime::prompt;

prompt! {
    struct Parcels;
    context: { late: Vec<u32> } => "{{ len(late) }} are late.",
}

fn main() {
    Parcels.render(&ParcelsContext { late: vec![12] });
}
