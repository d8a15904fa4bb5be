fn main() {
    user::check_rendering();
    println!("The prompt is as expected.");
}
