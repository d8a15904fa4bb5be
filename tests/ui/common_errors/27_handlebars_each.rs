use prompt_runtime::prompt;

prompt! {
    struct Parcels;
    context: { late: Vec<u32> } => "{{#each late}}{{this}} is late.{{/each}}",
}

fn main() {
    Parcels.render(&ParcelsContext { late: vec![12] });
}
