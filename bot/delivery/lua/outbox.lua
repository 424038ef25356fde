-- Each person has a list of message ids, of which one at a time is in flight. A person with something to
-- send waits in `waiting` (backing off), then in `ready:<our number>`, then in `leases` (being sent).
-- The first two are hints: `claim` checks them against the list, so a stale entry does no harm.
local WAITING, LEASES, FLYING, GATES = key('waiting'), key('leases'), key('flying'), key('gates')
local REPORT_SECONDS = 3 * DAY -- how long a status report can still matter
local URGENT_LEAD = 1e9

local function record_of(id)
  local record = as_table(call('HGETALL', key('send', id)))
  if not record.person then return nil end
  record.id, record.route = id, tonumber(record.route)
  return record
end

local function line_of(record)
  return cjson.decode(record.routes)[record.route + 1][1]
end

local function first_in_line(person)
  while true do
    local id = call('LINDEX', key('outbox', person), 0)
    if not id then return nil end
    local record = record_of(id)
    if record then return record end
    call('LPOP', key('outbox', person)) -- erased while it waited
  end
end

local function schedule(person)
  local record = call('HEXISTS', FLYING, person) == 0 and first_in_line(person)
  if not record then return false end
  if tonumber(record.not_before) > now then
    call('ZADD', WAITING, record.not_before, person)
  else
    local line = line_of(record)
    call('ZADD', key('ready', line), record.queued_at - (record.urgent and URGENT_LEAD or 0), person)
    call('SADD', key('lines'), line)
  end
  return true
end

local function dequeue(record)
  call('LREM', key('outbox', record.person), 1, record.id)
  call('ZREM', key('unsent'), record.id)
end

local function erase_send(id)
  local record = record_of(id)
  if record then
    dequeue(record)
    for _, person in ipairs({ record.person, record.owner, record.about }) do
      call('ZREM', key('sends', person), id)
    end
    call('DEL', key('send', id))
    schedule(record.person)
  end
  call('ZREM', key('failed'), id)
end

local function drop_replaceable(person)
  for _, id in ipairs(call('LRANGE', key('outbox', person), 0, -1)) do
    if call('HEXISTS', key('send', id), 'replaceable') == 1 then
      erase_send(id)
      count('replaced')
    end
  end
end

local function enqueue(record)
  local outbox = key('outbox', record.person)
  call('LREM', outbox, 1, record.id)
  call('HSET', key('send', record.id), 'state', 'queued', 'route', record.route, 'not_before', 0)
  call('PERSIST', key('send', record.id))
  call('ZADD', key('unsent'), record.queued_at, record.id)
  local behind
  if record.urgent then
    drop_replaceable(record.person)
    for _, id in ipairs(call('LRANGE', outbox, 0, -1)) do
      if not behind and call('HEXISTS', key('send', id), 'urgent') == 0 then behind = id end
    end
  end
  if behind then call('LINSERT', outbox, 'BEFORE', behind, record.id) else call('RPUSH', outbox, record.id) end
  schedule(record.person)
end

local function send_receipt(record, state, detail)
  if record.tag ~= '' then push(record.owner, cjson.encode({ 'receipt', now, record.tag, state, detail })) end
end

local function settle(record, state, detail)
  count(state)
  if state ~= 'sent' then send_receipt(record, state, detail) end
  if state == 'delivered' or record.traceless then return erase_send(record.id) end
  local send = key('send', record.id)
  dequeue(record)
  call('HSET', send, 'state', state, 'detail', detail)
  call('EXPIRE', send, state == 'failed' and retention or math.min(retention, REPORT_SECONDS))
  if state == 'failed' then call('ZADD', key('failed'), now, record.id) end
  schedule(record.person)
end

local function post(id, record)
  record.queued_at, record.route, record.tries, record.doubts = now, 0, 0, 0
  local fields = {}
  for name, value in pairs(record) do
    fields[#fields + 1] = name
    fields[#fields + 1] = value
  end
  call('HSET', key('send', id), unpack(fields))
  record.id = id
  for person in pairs({ [record.person] = true, [record.owner] = true, [record.about] = true }) do
    local index = key('sends', person) -- how `forget` finds it
    call('ZADD', index, now, id)
    call('ZREMRANGEBYSCORE', index, '-inf', now - retention - 2 * REPORT_SECONDS)
    call('EXPIRE', index, retention + 2 * REPORT_SECONDS)
  end
  if record.routes == '[]' then settle(record, 'failed', 'no route') else enqueue(record) end
end

local function fail_or_reroute(record, fate, detail)
  local routes = cjson.decode(record.routes)
  for next_route = record.route + 2, #routes do
    local after = routes[next_route][2]
    if after == fate or (after == 'any' and fate ~= 'opted_out') then
      record.route = next_route - 1
      return enqueue(record)
    end
  end
  if fate == 'opted_out' and not record.traceless then call('SADD', key('opted_out'), record.person) end
  settle(record, 'failed', detail)
end

-- Reports come late, twice and out of order, so a message's state only ever moves forward:
-- queued, sent, failed, and last delivered, which leaves no record for a report to change.
function api.report(id, route, fate, detail)
  local record = record_of(id)
  if not record or record.route ~= route then return false end
  if fate == 'delivered' then
    settle(record, fate, '')
  elseif fate == 'sent' then
    if record.state ~= 'queued' then return false end
    settle(record, fate, detail)
  elseif record.state ~= 'failed' then
    fail_or_reroute(record, fate, detail)
  end
  return true
end

local function land(person)
  call('HDEL', FLYING, person)
  call('ZREM', LEASES, person)
  return schedule(person)
end

-- Record how an attempt went. Returns whether this person has more to send.
function api.finish(claim, person, id, route, fate, detail, retry_at, pause)
  local ours, record = call('HGET', FLYING, person) == claim, record_of(id)
  if retry_at == 0 then
    api.report(id, route, fate, detail)
  elseif ours and record and record.state == 'queued' and record.route == route then
    local send, line = key('send', id), line_of(record)
    call('HSET', send, 'not_before', retry_at, 'detail', detail)
    call('HINCRBY', send, 'tries', 1)
    if fate == 'unknown' then call('HINCRBY', send, 'doubts', 1) end
    if pause > 0 then call('HSET', GATES, line, math.max(now + pause, tonumber(call('HGET', GATES, line) or 0))) end
    count('retries')
  end
  return ours and land(person)
end

-- The open line with the most pressing message; else nil, and when a closed one opens.
local function best_line()
  local best, best_score, opens = nil, math.huge, math.huge
  for _, line in ipairs(call('SMEMBERS', key('lines'))) do
    local score = call('ZRANGE', key('ready', line), 0, 0, 'WITHSCORES')[2]
    local gate = tonumber(call('HGET', GATES, line) or 0)
    if not score then
      call('SREM', key('lines'), line)
    elseif gate > now then
      opens = math.min(opens, gate)
    elseif tonumber(score) < best_score then
      best, best_score = line, tonumber(score)
    end
  end
  return best, opens
end

-- Lease up to `most` messages, `gap` seconds apart on each line. Also says how long until more are due.
function api.claim(claim, most, gap, lease, take_over)
  for _, person in ipairs(take_over and due(LEASES, 100) or {}) do land(person) end
  for _, person in ipairs(due(WAITING, 100)) do
    call('ZREM', WAITING, person)
    schedule(person)
  end
  local claimed = {}
  local line, opens = best_line()
  while line and #claimed < most do
    local person = call('ZPOPMIN', key('ready', line))[1]
    local record = call('HEXISTS', FLYING, person) == 0 and first_in_line(person)
    if record and (tonumber(record.not_before) > now or line_of(record) ~= line) then
      schedule(person)
    elseif record and not record.prompted and call('SISMEMBER', key('opted_out'), person) == 1 then
      erase_send(record.id) -- nothing for an operator to mend, so it is not kept as failed
      send_receipt(record, 'failed', 'opted out')
    elseif record then
      call('HSET', FLYING, person, claim)
      call('ZADD', LEASES, now + lease, person)
      if gap > 0 then call('HSET', GATES, line, now + gap) end
      claimed[#claimed + 1] = record
    end
    line, opens = best_line()
  end
  local retry = tonumber(call('ZRANGE', WAITING, 0, 0, 'WITHSCORES')[2] or math.huge)
  return { messages = claimed, wait = math.min(opens - now, retry - now, 1) }
end

-- Queue a failed message afresh, under a new id so that late reports of the old one are ignored.
function api.resend(id, new_id, sealed, routes)
  local record = record_of(id)
  if not record or record.state ~= 'failed' then return false end
  erase_send(id)
  record.id, record.detail, record.sealed = nil, nil, sealed
  if routes ~= '' then record.routes = routes end
  post(new_id, record)
  return true
end
