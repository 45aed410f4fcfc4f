" Tidies a log: lines are made up, rewritten by patterns, sorted, edited in normal mode and summed up.
let s:seed = 3
function! s:Draw(n) abort
  let s:seed = (s:seed * 75 + 74) % 65537
  return s:seed % a:n
endfunction

let s:levels = ['info', 'warning', 'error', 'debug']
let s:totals = {}
let s:report = []
for s:day in range(1, 40)
  %delete _
  for s:n in range(120)
    call append('$', printf('%02d:%02d %s host%d took %d ms for /shop/item/%d', s:Draw(24), s:Draw(60), s:levels[s:Draw(4)], s:Draw(9), s:Draw(900), s:Draw(500)))
  endfor
  silent global/debug/delete _
  silent %substitute/\v(\d+) ms/\=(submatch(1) * 1000) . ' us'/e
  silent sort
  silent global/error/normal! wwgUiwA (see above)
  silent vglobal/\S/delete _
  for s:line in getline(1, '$')
    let s:fields = split(s:line)
    let s:host = matchstr(s:line, 'host\d')
    try
      let s:totals[s:host] += str2nr(s:fields[4])
    catch /E716/
      let s:totals[s:host] = 0
    endtry
  endfor
  call add(s:report, join(map(sort(items(s:totals)), {_, pair -> pair[0] . '=' . pair[1]})))
endfor
call writefile(s:report, '/dev/stdout', 'a')
quit!
