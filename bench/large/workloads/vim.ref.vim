" Refactors C: functions are made up, indented, renamed, commented and counted.
let s:state = 11
function! s:Pick(list) abort
  let s:state = (s:state * 171) % 30269
  return a:list[s:state % len(a:list)]
endfunction

let s:names = ['count', 'total', 'index', 'limit', 'width', 'offset']
function! s:Function(number) abort
  let lines = ['static int step_' . a:number . '(int ' . s:Pick(s:names) . ') {']
  while len(lines) < 12
    let [a, b] = [s:Pick(s:names), s:Pick(s:names)]
    let lines += s:Pick([[a . ' += ' . b . ';'], ['if (' . a . ' > ' . b . ') {', 'return ' . a . ';', '}'], ['while (' . b . '--)', a . ' *= 2;']])
  endwhile
  return lines + ['}', '']
endfunction

set shiftwidth=4 expandtab cindent textwidth=50
let s:uses = {}
let s:summary = []
for s:file in range(22)
  enew!
  for s:number in range(10)
    call append(line('$'), s:Function(s:number))
  endfor
  silent normal! gg=G
  silent execute '%s/\<' . s:Pick(s:names) . '\>/\u&Now/ge'
  silent global/^static/normal! yyPI// Called as 
  call cursor(1, 1)
  while search('return \zs\w\+', 'W')
    let s:word = tolower(expand('<cword>'))
    let s:uses[s:word] = get(s:uses, s:word, 0) + 1
  endwhile
  let s:depths = map(filter(getline(1, '$'), 'v:val =~# ";$"'), 'strlen(matchstr(v:val, "^ *"))')
  call add(s:summary, json_encode([line('$'), max(s:depths), wordcount().words, sort(keys(s:uses))]))
endfor
call writefile(s:summary, '/dev/stdout', 'a')
qall!
