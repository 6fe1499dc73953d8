-- A LÖVE game whose every hundredth frame is slow.
local visor = require "visor"
visor.trace_calls(true)

local sparks = {}
local frames = 0

local function move_sparks(seconds)
    for _, spark in ipairs(sparks) do
        spark.angle = spark.angle + seconds * spark.speed
    end
end

local function respawn_sparks()
    for index = 1, 500 do
        local radius = 0
        for _ = 1, 8000 do
            radius = (radius * 31 + index) % 283
        end
        sparks[index] = { angle = index, radius = radius, speed = 0.2 + index / 500 }
    end
end

function love.update(seconds)
    visor.frame()
    if frames % 100 == 0 then
        respawn_sparks()
        visor.message("The sparks are new")
    end
    frames = frames + 1
    move_sparks(seconds)
    visor.plot("Lua heap, KiB", collectgarbage("count"))
end

function love.draw()
    local width, height = love.graphics.getDimensions()
    visor.zone_begin("sparks")
    visor.zone_text(#sparks .. " of them")
    love.graphics.setColor(1, 0.7, 0.3)
    for _, spark in ipairs(sparks) do
        local x, y = math.cos(spark.angle) * spark.radius, math.sin(spark.angle) * spark.radius
        love.graphics.rectangle("fill", width / 2 + x, height / 2 + y, 3, 3)
    end
    visor.zone_end()
end
