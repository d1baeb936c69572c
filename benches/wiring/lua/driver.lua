-- Runs the circuits that `source.rs` writes.
local is_compiled = ...

if is_compiled then
    -- The default limits are far too low for so much code, and would leave most of it to the bytecode interpreter.
    jit.opt.start("hotloop=1", "maxtrace=65000", "maxrecord=30000", "maxirconst=10000", "maxsnap=5000",
        "sizemcode=4096", "maxmcode=1000000")
else
    jit.off()
end

local driver, circuits, now, sent, count = {}, {}, 0, {}, 0

function driver.add(circuit)
    circuit.old, circuit.new = {}, {}
    for element = 1, circuit.size do
        circuit.old[element], circuit.new[element] = 0, 0
    end
    circuits[#circuits + 1] = circuit
end

function driver.tick()
    local tick, list, n = now, sent, 0
    for _, circuit in ipairs(circuits) do
        local old, new, memory, steps = circuit.new, circuit.old, circuit.memory, circuit.steps
        circuit.old, circuit.new = old, new
        for step = 1, #steps do
            n = steps[step](old, new, memory, tick, list, n)
        end
    end
    now, count = tick + 1, n
end

-- Its loop calls another function each time, which no trace can follow. Each of those is a trace by itself.
jit.off(driver.tick)

function driver.outputs()
    local all = {}
    for _, circuit in ipairs(circuits) do
        for _, value in ipairs(circuit.new) do
            all[#all + 1] = value
        end
    end
    return all
end

function driver.sent()
    local all = {}
    for index = 1, count do
        all[index] = sent[index]
    end
    return all
end

return driver
