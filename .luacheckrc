std = "lua54"
max_line_length = 130
-- Scripts assign to tables such as `devias.channel.saved`.
globals = { "devias", "test" }

-- The annotations only describe functions, so their bodies are empty.
files["plugins/lua/types"] = { unused = false }
