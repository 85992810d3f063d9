%macro transfer 3 ; read (0) or write (1), an address, a length
    mov eax, %1
    mov edi, %1
    mov rsi, %2
    mov edx, %3
    syscall
%endmacro

section .data
step: db "F", 10
map: db "..", 10
heard: times 10 db 0

section .text
global _start
_start:
    transfer 0, heard, 10
    transfer 1, step, 2
    transfer 0, heard, 2
    cmp byte [heard], "1"
    je answer
    mov byte [map + 1], "X"
answer:
    transfer 1, map, 3
    mov eax, 60
    xor edi, edi
    syscall
