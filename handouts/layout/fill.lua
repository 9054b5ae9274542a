-- fill.lua: a pandoc filter that replaces each directive of a handout with what the grader or
-- gnuplot gives. handouts/README.md lists the directives. It runs in the project's root.

package.path = pandoc.path.directory(PANDOC_SCRIPT_FILE) .. "/?.lua;" .. package.path
local shell = require("shell")
local screens = require("screens")
local submissions = require("submissions")

local function absolute(path)
    return pandoc.path.join({ pandoc.system.get_working_directory(), path })
end

local LABCHECK, COURSE = absolute(os.getenv("LABCHECK")), absolute(os.getenv("COURSE"))
local FOLDER = pandoc.path.directory(PANDOC_STATE.output_file)

local function markdown(text)
    return pandoc.read(text .. "\n", "gfm").blocks
end

-- Runs labcheck in a scratch folder that holds one file, and hands `use` its screen and the
-- folder. Status 1 only says that points were lost.
local function labcheck_on(name, source, arguments, use)
    return pandoc.system.with_temporary_directory("handout", function(folder)
        shell.write(folder .. "/" .. name, source)
        local words = pandoc.List({ "env", "-C", folder, LABCHECK }) .. arguments
        return use(shell.run(words .. { "--device", "sim" }, 1), folder)
    end)
end

local reports = {}

-- The screen and the page of a file, graded once under its lab's own name, as a student would.
local function report_of(file)
    local lab = submissions.lab_of(file)
    local name = pandoc.path.filename(submissions.starter(lab))
    local arguments = { lab, name, "--course", COURSE, "--seed", "1", "--html", "report.html" }
    reports[file] = reports[file]
        or labcheck_on(name, submissions.without_marks(file), arguments, function(text, folder)
            local earned, measured = text:match("\nScore: ([%d.]+) / ([%d.]+)")
            assert(not file:match("^solutions/") or (earned and earned == measured),
                ("%s is shown as a passing run, but it does not pass:\n%s"):format(file, text))
            return { screen = text, page = shell.read(folder .. "/report.html") }
        end)
    return reports[file]
end

local rubrics = {}

-- The grader prints the table first, and then the questions.
local function rubric_parts(lab)
    rubrics[lab] = rubrics[lab]
        or markdown(shell.run({ LABCHECK, "rubric", lab, "--markdown", "--course", COURSE }))
    return rubrics[lab]
end

local function screen(text)
    return { pandoc.CodeBlock(text, { class = "screen" }) }
end

local directives = {}

function directives.rubric(lab)
    return rubric_parts(lab):filter(function(block) return block.t == "Table" end)
end

function directives.questions(lab)
    return rubric_parts(lab):filter(function(block) return block.t ~= "Table" end)
end

function directives.screen(file, ...)
    local source = submissions.without_marks(file)
    local starter = shell.read(submissions.starter(submissions.lab_of(file)))
    local shown, names = screens.without_code(report_of(file).screen, source, starter), {}
    for _, word in ipairs({ ... }) do
        if word:match("^Q%d+$") then
            shown = screens.without_answer(shown, source, word)
        else
            table.insert(names, word)
        end
    end
    return screen(screens.excerpt(shown, names))
end

-- The listing comes last, after the parts to show. With no parts, the whole screen is shown.
function directives.run(name, ...)
    local parts = { ... }
    local listing = table.remove(parts)
    return labcheck_on(name, listing .. "\n", { "run", name }, function(text)
        return screen(#parts > 0 and screens.excerpt(text, parts) or text)
    end)
end

-- The table of a card's levels of memory, from the constants of its time model.
function directives.levels(name)
    local card = {}
    for key, value in shell.read(("labs/cards/%s.conf"):format(name)):gmatch("([%w-]+) = ([%d.]+)") do
        card[key] = tonumber(value)
    end
    local function from_all_sms(cycles) return 128 * card.sms * card["clock-mhz"] / 1e6 / cycles end
    local function row(level, holds, latency, terabytes)
        return ("|%s|%s|%.0f cycles|%.1f TB/s|\n"):format(level, holds, latency, terabytes)
    end
    return markdown("|Level|Holds|Latency|Bandwidth, over the whole card|\n|-|-|-:|-:|\n"
        .. row("Shared memory", "what the blocks ask for", card["shared-latency"],
            from_all_sms(card["wavefront-cycles"]))
        .. row("L1", ("%.0f kB an SM, less its shared memory"):format(card["l1-kb"]),
            card["l1-latency"], from_all_sms(card["l1-request-cycles"]))
        .. row("L2", ("%.0f MB of data that all SMs read"):format(card["l2-mb"]), card["l2-latency"],
            32 / card["l2-read-sector-ps"])
        .. row("DRAM", "gigabytes", card["dram-latency"], card["dram-read-gbs"] / 1000))
end

-- The three pictures are those of the student's own report.
function directives.pictures(file)
    local cells = {}
    for encoded in report_of(file).page:gmatch('base64,([^"]+)"') do
        local name = ("figures/%s-%d.png"):format(submissions.lab_of(file), #cells + 1)
        shell.write(FOLDER .. "/" .. name, pandoc.pipe("base64", { "-d" }, encoded))
        table.insert(cells, ("![](%s)"):format(name))
    end
    assert(#cells == 3, file .. " makes no wrong picture")
    return markdown("|Expected|Computed|Wrong where white\n|-|-|-\n|" .. table.concat(cells, "|"))
end

function directives.chart(name)
    local picture = ("figures/%s-chart.svg"):format(name)
    shell.write(FOLDER .. "/" .. picture, pandoc.pipe("gnuplot",
        { "handouts/charts/common.gp", ("handouts/charts/%s.gp"):format(name) }, ""))
    return { pandoc.Para({ pandoc.Image("A chart; see its caption", picture) }) }
end

function directives.answers(file)
    return markdown(submissions.answers(file))
end

function directives.mistakes(lab)
    return markdown(submissions.mistakes(lab))
end

local function words_of_directive(block)
    local inside = block.t == "RawBlock" and block.text:match("^<!%-%-(.-)%-%->%s*$")
    local words = pandoc.List()
    for word in (inside or ""):gmatch("%S+") do
        words:insert(word)
    end
    return words
end

function Pandoc(document)
    local blocks, filled, after_directive = document.blocks, pandoc.List(), false
    for index, block in ipairs(blocks) do
        local words = words_of_directive(block)
        local name = words:remove(1)
        if name then
            if name == "run" then
                words:insert(blocks[index - 1].text)
            end
            local directive = assert(directives[name], "there is no directive " .. name)
            filled:extend(directive(table.unpack(words)))
        elseif not (after_directive and block.t == "BlockQuote") then
            filled:insert(block)
        end
        after_directive = name ~= nil
    end
    return pandoc.Pandoc(filled, document.meta)
end
