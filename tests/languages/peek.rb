5.times { gets }
puts "F"
$stdout.flush
puts gets.to_i == 1 ? ".." : ".X"
