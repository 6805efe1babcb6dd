std = "max"
max_line_length = 120
read_globals = {"foothold"}

files["include/foothold"] = {globals = {"foothold"}, unused_args = false, max_line_length = false}
for _, folder in ipairs({"src/target/love", "examples/love", "tests/love", "tests/target/love"}) do
    files[folder] = {std = "luajit", globals = {"love"}}
end
-- Games for the tests keep their state in globals, as many real ones do, and make mistakes on purpose.
files["tests"] = {global = false, unused = false}
